import pytest

from reactor import Edit, Session
from reactor.providers.diagnostics import Diagnostic, Fix, PushedDiagnostics
from reactor.testing import VirtualScheduler

THE = Fix("Write the", Edit.replace(0, 3, "the"))
TEN = Fix("Write ten", Edit.replace(0, 3, "ten"))


class Host:
    def __init__(self, clock):
        self.clock, self.pushed = clock, PushedDiagnostics()
        self.nes = Session(clock, providers=[self.pushed.provider])
        self.document = self.nes.open("file:///a.txt", "teh one\n" + "line\n" * 9)
        self.document.replace(4, 7, "cat")

    def push(self, *fixes, **more):
        diagnostic = Diagnostic(0, 3, fixes, **more)
        self.pushed.push(self.document.uri, self.document.text.value, [diagnostic])

    def ask(self):
        answers = []
        self.nes.ask().subscribe(answers.append)
        return answers

    def answer(self):
        answers = self.ask()
        self.clock.advance(2)
        return answers[0]


@pytest.fixture
def host():
    with VirtualScheduler() as clock:
        yield Host(clock)


def test_a_fix_near_the_last_edit_is_suggested(host):
    host.push(THE)
    suggestion = host.answer()
    assert (suggestion.provider, suggestion.explanation) == ("diagnostics", "Write the")
    assert host.nes.accept(suggestion)
    assert host.document.text.value.startswith("the cat\n")


def test_one_of_several_fixes_is_less_sure_than_a_preferred_one(host):
    host.push(TEN, THE)
    guess = host.answer()
    host.document.replace(7, 7, "s")
    host.push(TEN, Fix(THE.title, THE.edit, preferred=True))
    choice = host.answer()
    assert (guess.explanation, choice.explanation) == ("Write ten", "Write the")
    assert guess.confidence < choice.confidence < 0.95


@pytest.mark.parametrize(("start", "end", "fixed"), [(-1, 2, 2), (2, 1, 2), (0, 4, 2), (0, 2, 4)])
def test_offsets_outside_the_text_are_refused(start, end, fixed):
    diagnostic = Diagnostic(start, end, (Fix("Mend", Edit.replace(0, fixed, "x")),))
    with pytest.raises(ValueError, match="not within the 3 characters"):
        PushedDiagnostics().push("file:///a.txt", "teh", [diagnostic])


def test_a_title_becomes_one_short_line(host):
    host.push(Fix("Write\n  the" + "e" * 999, THE.edit))
    assert host.answer().explanation == "Write the".ljust(200, "e")


def test_a_far_fix_is_not_suggested(host):
    host.document = host.nes.open("file:///b.txt", "teh\n" + "line\n" * 9)
    host.document.replace(44, 48, "last")
    host.push(THE)
    assert host.answer() is None


def test_it_waits_for_the_diagnostics_of_the_present_text(host):
    host.push(TEN)
    host.document.replace(7, 7, "s")
    answers = host.ask()
    host.clock.advance(0.5)
    assert answers == []
    host.push(THE)
    host.clock.advance(0.1)
    assert answers[0].explanation == "Write the"


def test_a_push_that_comes_too_late_for_one_ask_serves_the_next(host):
    host.push(TEN)
    host.document.replace(7, 7, "s")
    assert host.answer() is None
    host.push(THE)
    assert host.answer().explanation == "Write the"


def test_outdated_diagnostics_are_never_used(host):
    host.push(THE)
    host.document.replace(0, 0, "a ")
    assert host.answer() is None


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Lint (X1): Disable for this line", " # off"),
        ("Fix", "  # noqa: F401"),
        ("Fix", "  # type: ignore[misc]"),
        ("Fix", "  # pylint: disable=all"),
        ("Fix", " // eslint-disable-line"),
        ("Fix", " // @ts-expect-error"),
        ("Fix", " #[allow(dead_code)]"),
    ],
)
def test_hiding_a_fault_is_no_fix(host, title, text):
    host.push(Fix(title, Edit.replace(7, 7, text), preferred=True), THE)
    assert host.answer().explanation == "Write the"
