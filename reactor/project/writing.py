"""Changes a file whole or not at all."""

import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from reactor.project.errors import ProjectError
from reactor.project.files import SourceFile, UnreadableError, read_bytes


def rewrite(root: Path, file: SourceFile, text: str) -> None:
    """Replace the text of `file`, keeping its byte-order mark, mode and owner.

    Refuses if the file is no longer what was read, or is now reached through a link.
    """
    target = root / file.path
    try:
        _require_unchanged(root, file)
        with replacing(target, file.encode(text)) as draft:
            _copy_permissions(target, draft)
            _require_unchanged(root, file)  # again, as an editor may have saved during the fsync
    except OSError as error:
        raise ProjectError(f"{file.path} was not written: {error.strerror}") from error


@contextmanager
def replacing(target: Path, data: bytes) -> Iterator[Path]:
    """Gives a draft that only the user can read. It replaces `target` if the block ends well."""
    handle, name = tempfile.mkstemp(dir=target.parent, prefix=".reactor-")
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(handle)
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _require_unchanged(root: Path, file: SourceFile) -> None:
    refusal = f"{file.path} was not written: it has changed since it was read"
    try:
        if read_bytes(root, file.path) != file.encode(file.text):
            raise ProjectError(refusal)
    except UnreadableError as error:
        raise ProjectError(f"{refusal} ({error})") from error


def _copy_permissions(source: Path, target: Path) -> None:
    status = source.stat()
    if hasattr(os, "chown"):
        with suppress(PermissionError):
            os.chown(target, status.st_uid, status.st_gid)
    target.chmod(stat.S_IMODE(status.st_mode))
