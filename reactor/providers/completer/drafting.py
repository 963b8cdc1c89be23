"""Writes on from the cursor, token by token, and notes each place where it could stop."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from reactor.index.vocabulary import LINE_END, LONGEST_LINE, Kind
from reactor.providers.completer.context import CLOSERS, Context
from reactor.providers.completer.cursor import Cursor
from reactor.providers.completer.next_token import Choice, TokenModel
from reactor.text.tokens import indent_of

MOST_LINES = 8
MOST_TOKENS = 64

_LEAST_CHANCE = 0.4
_LEAST_CHANCE_FOR_ANOTHER_LINE = 0.6
_SEPARATORS = frozenset({",", ";", ":"})

Stop = Literal["line end", "rejoins", "pause"]


class Draft(NamedTuple):
    """Text that could be offered, with LF for its line ends.

    Attributes:
        stop: Whether it ends its line, reaches the text after the cursor, or stops short of both.
        choices: Its tokens, and last the one that ends or rejoins the line.
        context: What a token after it would come after.
    """

    text: str
    stop: Stop
    chance: float
    choices: tuple[Choice, ...]
    context: Context


def drafts(model: TokenModel, cursor: Cursor) -> Iterator[Draft]:
    """Yields ever longer drafts, for as long as the product of their tokens' chances is fair."""
    vocabulary, context, prefix = model.vocabulary, cursor.context, cursor.prefix
    text, line, chance, chosen = "", cursor.before, 1.0, tuple[Choice, ...]()
    while len(chosen) < MOST_TOKENS and len(line) < LONGEST_LINE:
        choice = model.likeliest(context, prefix)
        if not choice or (chance := chance * choice.chance) < _LEAST_CHANCE:
            return
        chosen, word = (*chosen, choice), vocabulary.words[choice.code >> 1]
        piece = vocabulary.text(choice.code)[len(prefix) :]
        if choice.code == LINE_END:
            if cursor.after.strip() or _repeats_line_below(line, cursor):
                return
            yield Draft(text, "line end", chance, chosen, context)
            lines = context.line - cursor.context.line + 1
            if lines >= MOST_LINES or chance < _LEAST_CHANCE_FOR_ANOTHER_LINE:
                return
            piece = line = ""
        elif vocabulary.kinds[choice.code >> 1] == Kind.INDENTATION:
            if not (found := vocabulary.indented(context.indent, choice.code)) or context.column:
                return
            if not _suits_file(found[0], context.indent, cursor):
                return
            text += "\n" * (1 + found[1])
            piece = found[0]
        elif piece and _meets_text_after(piece, word, context, cursor):
            yield Draft(text, "rejoins", chance, chosen, context)
            if _closes_earlier(word, context, cursor):
                return
        elif _closes_earlier(word, context, cursor) and _is_closed_already(word, context, cursor):
            return
        text, line, prefix = text + piece, line + piece, ""
        context = context.then(choice.code, vocabulary)
        if piece.strip() and _may_pause(word, line, context, cursor):
            yield Draft(text, "pause", chance, chosen, context)


def _is_level(context: Context, cursor: Cursor) -> bool:
    """Tells whether the draft has closed every bracket and quote that it opened."""
    start = cursor.context
    opened = [it.codes for it in context.brackets]
    is_within = opened == [it.codes for it in start.brackets[: len(opened)]]
    return is_within and context.quote in ("", start.quote)


def _meets_text_after(piece: str, word: str, context: Context, cursor: Cursor) -> bool:
    after = cursor.after
    rest = after[len(piece) :]
    runs_on = word.isalnum() and rest[:1].isalnum()
    return after.startswith(piece) and not runs_on and _is_level(context, cursor)


def _closes_earlier(word: str, context: Context, cursor: Cursor) -> bool:
    """Tells whether the token closes a bracket or quote that was opened before the cursor."""
    if context.quote:
        return word == context.quote == cursor.context.quote and _is_level(context, cursor)
    return word in CLOSERS and not context.in_comment and _is_level(context, cursor)


def _is_closed_already(word: str, context: Context, cursor: Cursor) -> bool:
    if word in cursor.after:
        return True
    bracket = context.brackets[-1] if context.brackets and not context.quote else None
    return bool(bracket and bracket.closer == word and cursor.is_closed_below(bracket))


def _repeats_line_below(line: str, cursor: Cursor) -> bool:
    return bool(cursor.below) and line.rstrip() == cursor.below[0].rstrip()


def _suits_file(indent: str, above: str, cursor: Cursor) -> bool:
    """A copied block must not bring spaces to a file of tabs, or tabs to a file of spaces."""
    used = next(filter(None, map(indent_of, (above, cursor.above, *cursor.below))), indent)
    return set(indent) <= set(used)


def _may_pause(word: str, line: str, context: Context, cursor: Cursor) -> bool:
    """A draft may stop short after a whole name, literal or bracket, on the cursor's own line."""
    if context.line != cursor.context.line or not cursor.has_only_closers_after:
        return False
    if cursor.below and cursor.below[0].startswith(line) and not cursor.after.strip():
        return False
    if cursor.after.strip() and not _is_level(context, cursor):
        return False
    is_whole = word[-1].isalnum() or word[-1] == "_" or word in CLOSERS or word in _SEPARATORS
    return is_whole or (word in "\"'`" and not context.quote)
