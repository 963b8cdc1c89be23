import pydoc

from reactor.http import Service


def test_help_shows_no_secrets(monkeypatch):
    monkeypatch.setenv("REACTOR_TOKEN", "hunter2")
    is_shown = "hunter2" in pydoc.render_doc(Service)
    assert not is_shown  # Kept apart, so that a failure does not print the environment.
