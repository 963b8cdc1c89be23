"""Adds and removes imports as the code comes to need them, or stops needing them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from reactor.nes import Request
from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.examples import Example
from reactor.providers.predictor.imports.changes import candidates_for
from reactor.providers.predictor.imports.missing import Missing, missing_imports
from reactor.providers.predictor.imports.needless import Needless, needless_imports
from reactor.providers.predictor.imports.unused import unused_declarations
from reactor.providers.predictor.imports.words import Words, long_examples
from reactor.syntax.imports.header import header_of
from reactor.workspace import syntax_of

_LIKELY = 0.5


def follow_imports(request: Request, examples: Sequence[Example]) -> Iterator[Candidate]:
    by_document: dict[str, list[Example]] = defaultdict(list)
    for example in sorted([*examples, *long_examples(request)], key=lambda example: example.age):
        by_document[example.uri].append(example)
    for uri in filter(request.may_edit, by_document):
        document = request.documents[uri]
        if (header := header_of(syntax_of(document))) is None:
            continue
        words = Words(document, by_document[uri])
        yield from unused_declarations(request, words, header)
        reasons: list[Missing | Needless] = [
            *missing_imports(request, words, header),
            *needless_imports(words, header),
        ]
        # Changes to one line go together, but a doubtful one does not hold back a likely one.
        yield from candidates_for(document, header, [r for r in reasons if r.confidence >= _LIKELY])
        for reason in reasons:
            if reason.confidence < _LIKELY:
                yield from candidates_for(document, header, [reason])
