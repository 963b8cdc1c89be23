"""The workspace's index, and the controls of local completions, as an editor meets them."""

import pytest
from support.editor import framed, position
from support.repository import write
from support.standard_editor import StandardEditor

from reactor import COMPLETER, PREDICTOR

COMPLETES = {"textDocument": {"inlineCompletion": {}}}
TYPED = "import pool\n\npool.resize(l"


def source(limit):
    return "import pool\n\n" + f"pool.resize(limit={limit}, drain=True)\nrun()\n" * 4


class Typist(StandardEditor):
    def __init__(self, root, capabilities=COMPLETES, **options):
        self.progress, self.uri = [], (root / "new.py").as_uri()
        super().__init__(
            PREDICTOR, COMPLETER, capabilities=capabilities, root=root.as_uri(), options=options
        )

    def _receive(self, message):
        if message.get("method") == "$/progress":
            self.progress.append(message["params"]["value"])
        else:
            super()._receive(message)

    def line(self, kind=2):
        self.open(self.uri, TYPED)
        self.clock.advance(1)
        params = {"textDocument": {"uri": self.uri}, "position": position(TYPED, len(TYPED))}
        params["context"] = {"triggerKind": kind}
        items = self.reply(self.request("textDocument/inlineCompletion", params))["items"]
        return items[0]["insertText"].partition("\n")[0] if items else ""


@pytest.fixture
def root(tmp_path):
    write(tmp_path, {"old.py": source("LOW")})
    return tmp_path


def test_a_client_that_declares_completions_has_its_folder_indexed_at_once(root):
    assert Typist(root).line() == "imit=LOW, drain=True)"


def test_a_client_that_does_not_has_it_indexed_when_it_first_asks(root):
    typist = Typist(root, capabilities={})
    assert (typist.line(), typist.line()) == ("", "imit=LOW, drain=True)")


@pytest.mark.parametrize("method", ["textDocument/didSave", "workspace/didChangeWatchedFiles"])
def test_a_file_that_is_reported_is_read(tmp_path, method):
    typist = Typist(tmp_path)
    assert typist.line() == ""
    write(tmp_path, {"old.py": source("HIGH")})
    file = {"uri": (tmp_path / "old.py").as_uri()}
    typist.notify(method, {"textDocument": file, "changes": [file]})
    assert typist.line() == "imit=HIGH, drain=True)"


@pytest.mark.parametrize("consents", [True, False])
def test_progress_is_shown_if_the_editor_consents(root, consents):
    write(root, {f"part{n}.py": "x = 1\n" for n in range(499)})
    typist = Typist(root, capabilities=COMPLETES | {"window": {"workDoneProgress": True}})
    typist.clock.advance(0.002)
    assert [method for method, _ in typist.requests] == ["window/workDoneProgress/create"]
    answer = {"result": None} if consents else {"error": {"code": -32601, "message": "no"}}
    typist.write(framed(id=typist.last_request, **answer))
    typist.clock.advance(5)
    kinds = [value["kind"] for value in typist.progress]
    assert kinds == ["begin", "report", "report", "end"] * consents
    assert [value["message"] for value in typist.progress[-1:]] == ["500 files"] * consents


@pytest.mark.parametrize(
    "controls", [{"completions": False}, {"completion_confidence": 1}, {"disabled": ["python"]}]
)
def test_the_controls_apply_while_it_runs(root, controls):
    typist = Typist(root, **controls)
    assert typist.line(kind=1) == ""
    typist.configure(**dict.fromkeys(controls))
    typist.line()
    assert typist.line() == "imit=LOW, drain=True)"


def test_a_snooze_stops_completions_that_were_not_asked_for(root):
    typist = Typist(root)
    typist.snooze(5)
    assert (typist.line(), typist.line(kind=1)) == ("", "imit=LOW, drain=True)")


def test_nothing_is_read_while_completions_are_off(root, monkeypatch):
    listed = []
    monkeypatch.setattr("os.scandir", listed.append)
    assert (Typist(root, completions=False).line(), listed) == ("", [])
