"""A folder that is added to a running editor has its settings read at once."""

import pytest
from support.editor import position
from support.standard_editor import StandardEditor

from reactor import COMPLETER, PREDICTOR
from reactor.configuration import load_settings

PLUG_IN = {
    "textDocument": {"inlineCompletion": {}},
    "experimental": {"inlineEdits": True, "crossFileEdits": True, "unopenedFileEdits": True},
}
CART = "def total(items):\n    return sum(items)\n"
CLIENTS = "from cart import total\n" + 'pin = vault.unlock("4711", total)\n' * 4
SETTINGS = {"listed": 'secrets = ["clients.py"]', "broken": "secrets = 7"}


class Desk(StandardEditor):
    """Its model records what it is given. The folder `added` is not yet in the workspace."""

    def __init__(self, root, added, settings):
        self.given, self.added = [], added
        added.mkdir(parents=True)
        root.mkdir(exist_ok=True)
        (added / "clients.py").write_text(CLIENTS)
        (added / ".reactor.toml").write_text(settings)
        self.cart, self.clients = ((added / it).as_uri() for it in ("cart.py", "clients.py"))
        providers = self.model, PREDICTOR, COMPLETER
        super().__init__(
            *providers, capabilities=PLUG_IN, root=root.as_uri(), settings_for=load_settings
        )
        self.configure(completion_confidence=0.05)
        self.settings_changes.subscribe(lambda _: self.server.reload(), scheduler=self.clock)
        self.clock.advance(1)

    def model(self, request):
        self.given += [*request.documents, *(meant.uri for meant in request.history)]
        return []

    def change_folders(self, how="added"):
        event = {how: [{"uri": self.added.as_uri()}]}
        self.notify("workspace/didChangeWorkspaceFolders", {"event": event})
        self.clock.advance(1)

    def rename(self):
        self.open(self.cart, CART)
        self.replace(self.cart, "total", "amount")
        return [it["textDocument"]["uri"] for it in self.reply(self.ask(self.cart))["edits"]]

    def completion(self, uri):
        self.open(uri, text := "pin = vault.un")
        params = {"textDocument": {"uri": uri}, "position": position(text, len(text))}
        items = self.reply(self.request("textDocument/inlineCompletion", params))["items"]
        return "".join(it["insertText"] for it in items)


@pytest.fixture(autouse=True)
def no_settings_of_the_user(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))


@pytest.fixture(params=["beside [it]", "root/inside"])
def desk_with(request, tmp_path):
    return lambda settings: Desk(tmp_path / "root", tmp_path / request.param, settings)


@pytest.mark.parametrize("settings", ["", *SETTINGS.values()], ids=["none", *SETTINGS])
def test_its_secrets_are_not_indexed(desk_with, settings, tmp_path):
    desk = desk_with(settings)
    desk.change_folders()
    assert ("4711" in desk.completion((tmp_path / "root/new.py").as_uri())) == (not settings)
    assert desk.rename() == [desk.clients] * (not settings)


@pytest.mark.parametrize("settings", SETTINGS.values(), ids=SETTINGS)
def test_a_secret_that_was_already_open_no_longer_reaches_a_model(desk_with, settings):
    desk = desk_with(settings)
    desk.open(desk.clients, CLIENTS)
    desk.replace(desk.clients, "4711", "1234")
    desk.reply(desk.ask(desk.clients))
    assert desk.clients in desk.given
    desk.change_folders()
    desk.change_folders("removed")
    desk.given.clear()
    desk.replace(desk.clients, "1234", "5678")
    desk.reply(desk.ask(desk.clients))
    desk.open(other := "file:///other.py", CART)
    desk.replace(other, "total", "amount")
    desk.reply(desk.ask(other))
    assert set(desk.given) == {other}
    assert desk.session.documents[desk.clients].text.value == desk.texts[desk.clients]


def test_broken_settings_are_reported_once_and_the_folder_returns_when_they_are_fixed(desk_with):
    desk = desk_with(SETTINGS["broken"])
    desk.open(desk.clients, CLIENTS)
    desk.change_folders()
    desk.clock.advance(3)
    [complaint] = desk.complaints
    assert f"ignores {desk.added} until" in complaint and ".reactor.toml: secrets" in complaint
    (desk.added / ".reactor.toml").write_text("secrets = []")
    desk.clock.advance(2)
    assert desk.rename() == [desk.clients]


def test_its_controls_hold_until_it_is_removed(desk_with):
    desk = desk_with('disabled = ["python"]')
    desk.open(desk.clients, CLIENTS)
    desk.change_folders()
    assert desk.rename() == []
    desk.change_folders("removed")
    assert desk.reply(desk.ask(desk.cart))["edits"]
