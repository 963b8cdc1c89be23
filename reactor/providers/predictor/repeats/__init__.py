"""Repeats what the user did, at like places and with their own names. It needs no grammar."""

from collections.abc import Iterator, Sequence

from reactor.nes import Request
from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.examples import Example
from reactor.providers.predictor.repeats.insertions import clone_siblings, repeat_insertion
from reactor.providers.predictor.repeats.lesson import Lesson, lessons_in
from reactor.providers.predictor.repeats.removals import remove_mentions, repeat_removal
from reactor.providers.predictor.repeats.rewrites import repeat_rewrite
from reactor.providers.predictor.repeats.shelf import Shelf
from reactor.providers.predictor.repeats.variables import use_new_variables


def repeat_examples(request: Request, examples: Sequence[Example]) -> Iterator[Candidate]:
    shelf = Shelf(request)
    for lesson in lessons_in(request, examples):
        shelf.turn_to(lesson.newest.age)
        yield from _candidates(lesson, shelf)


def _candidates(lesson: Lesson, shelf: Shelf) -> Iterator[Candidate]:
    if not lesson.is_short:
        yield from remove_mentions(lesson, shelf)
        return
    if len(lesson.old) == len(lesson.new) == 1:
        yield from repeat_rewrite(lesson, shelf)
    elif lesson.old:
        yield from repeat_removal(lesson, shelf)
        yield from remove_mentions(lesson, shelf)
    else:
        yield from repeat_insertion(lesson, shelf)
        if shelf.is_within(1):
            yield from clone_siblings(lesson, shelf)
    if shelf.is_within(3):
        yield from use_new_variables(lesson, shelf)
