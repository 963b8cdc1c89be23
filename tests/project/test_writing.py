import errno
import os

import pytest
from support.repository import write

from reactor.project import ProjectError, SourceFile, rewrite


def test_the_bom_line_ends_and_mode_are_kept(tmp_path):
    write(tmp_path, {"run": "\ufeffa\r\nb"})
    (tmp_path / "run").chmod(0o751)

    rewrite(tmp_path, SourceFile("run", "a\r\nb", bom=True), "é\r\nb")

    assert (tmp_path / "run").read_bytes() == "\ufeffé\r\nb".encode()
    assert (tmp_path / "run").stat().st_mode & 0o777 == 0o751
    assert [path.name for path in tmp_path.iterdir()] == ["run"]


def test_a_file_that_changed_or_went_is_refused(tmp_path):
    write(tmp_path, {"a": "saved meanwhile"})
    for path in ["a", "deleted"]:
        with pytest.raises(ProjectError, match=f"{path} was not written: it has changed"):
            rewrite(tmp_path, SourceFile(path, "old"), "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["saved meanwhile"]


@pytest.mark.parametrize(("link", "path"), [("a", "a"), (".", "sub/a")])
def test_no_link_is_followed(tmp_path, link, path):
    write(tmp_path, {"outside/a": "old", "root/other": ""})
    (tmp_path / "root" / path.split("/")[0]).symlink_to(tmp_path / "outside" / link)
    with pytest.raises(ProjectError, match="link"):
        rewrite(tmp_path / "root", SourceFile(path, "old"), "new")
    assert (tmp_path / "outside/a").read_text() == "old"


def test_a_full_disk_leaves_the_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    write(tmp_path, {"a": "old"})
    with pytest.raises(ProjectError, match="a was not written: No space left"):
        rewrite(tmp_path, SourceFile("a", "old"), "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
