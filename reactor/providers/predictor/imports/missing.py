"""Names that the user wrote, that nothing binds, and that another file shows how to import."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from reactor.nes import Request
from reactor.providers.predictor.budget import is_too_common
from reactor.providers.predictor.imports.words import Words
from reactor.syntax.files import agreement, path_of
from reactor.syntax.imports.header import Header, header_of, standard_library
from reactor.syntax.imports.table import Form, Shape
from reactor.syntax.names import Name
from reactor.syntax.scopes import Documents
from reactor.syntax.symbols import Symbols
from reactor.syntax.table import Role
from reactor.workspace import syntax_of

_MOST_WORDS = 20
_MOST_SOURCES = 8
_VOTES = {"imported": 1.0, "exported": 0.8, "conditional": 0.5, "standard": 0.3}
_DOUBTS = {
    "is_conditional": 0.7,
    "is_declared_elsewhere": 0.5,
    "is_garbled": 0.5,
    "may_be_global": 0.4,
    "has_star": 0.75,
    "is_unfinished": 0.9,
}


class Source(NamedTuple):
    """One way to get a name."""

    module: str
    item: str
    shape: Shape
    dialect: str


class Missing(NamedTuple):
    word: str
    form: Form
    specifier: str
    item: str
    age: int
    confidence: float
    evidence: Mapping[str, float]


def missing_imports(request: Request, words: Words, header: Header) -> Iterator[Missing]:
    uri, syntax = words.document.uri, syntax_of(words.document)
    assert syntax.table is not None
    wanted = words.written.keys() - header.imported.keys() - syntax.table.builtins
    offers: dict[str, list[tuple[str, Header]]] = defaultdict(list)
    for other, found in _headers(request, header) if wanted else ():
        for word in wanted & found.offered:
            offers[word].append((other, found))
    unknown = (word for word in offers if word not in header.exported)
    newest = sorted(unknown, key=lambda word: (words.written[word].age, word))
    for word in newest[: None if request.exhaustive else _MOST_WORDS]:
        sources = _sources(word, path_of(uri), header, offers[word])
        if not sources or is_too_common(request, uri, word):
            continue
        if uses := _unbound_uses(request, words, header, word, sources):
            yield from _best(request, words, header, uses, sources)


def _headers(request: Request, own: Header) -> Iterator[tuple[str, Header]]:
    """Those of the other documents in the language, and that of its library, which has no URI."""
    for uri, document in request.documents.items():
        header = header_of(syntax_of(document))
        if header and header is not own and header.table is own.table:
            yield uri, header
    yield "", standard_library(own.table)


def _sources(
    word: str, importer: str, own: Header, offers: Sequence[tuple[str, Header]]
) -> dict[Source, list[str]]:
    """Each source, with what speaks for it, in the words of `_VOTES`."""
    table, folders = own.table, importer.split("/")
    nearest = sorted(offers, key=lambda offer: -agreement(path_of(offer[0]).split("/"), folders))
    sources: dict[Source, list[str]] = defaultdict(list)
    for uri, header in nearest[:_MOST_SOURCES]:
        for statement, specifier, item in header.imported.get(word, ()):
            module = table.resolve(path_of(uri), specifier)
            shape = "whole" if item == statement.whole else statement.form.shape
            source = Source(module, item, shape, statement.form.dialect)
            reason = "imported" if statement in header.outermost else "conditional"
            sources[source].append(reason if uri else "standard")
        if word in header.exported:
            dialect = next((found.form.dialect for found in header.statements), "")
            module = table.home(path_of(uri), header.text)
            sources[Source(module, word, header.exported[word], dialect)].append("exported")
    home = table.home(importer, own.text)
    return {} if any(source.module == home for source in sources) else sources


def _unbound_uses(
    request: Request, words: Words, header: Header, word: str, sources: Mapping[Source, object]
) -> list[Name]:
    uri, syntax = words.document.uri, syntax_of(words.document)
    offsets = syntax.offsets(word)
    if all(source.shape == "whole" for source in sources):
        qualifies = re.compile(header.table.qualifies)
        offsets = [at for at in offsets if qualifies.match(header.text, at + len(word))]
    fresh = [at for at in offsets if any(example.covers(at) for example in words.examples)]
    uses = [name for at in fresh[:3] for name in syntax.names_at(at) if name.role & Role.USE]
    if not uses:
        return []
    documents = Documents({uri: syntax_of(document) for uri, document in request.documents.items()})
    symbols = Symbols(documents)
    return [name for name in uses if name.word == word and not symbols.trail(uri, name)]


def _best(
    request: Request,
    words: Words,
    header: Header,
    uses: Sequence[Name],
    sources: Mapping[Source, list[str]],
) -> Iterator[Missing]:
    table, syntax, word = header.table, syntax_of(words.document), uses[0].word
    path, code = path_of(words.document.uri), header.text[uses[-1].start : uses[-1].end + 80]
    is_unfinished = words.may_be_unfinished(word)
    if is_unfinished and code.partition("\n")[0].strip() == word:
        return
    known = {table.resolve(path, found.specifier): found.specifier for found in header.outermost}
    spelled = {
        source: known.get(source.module) or table.spell(path, source.module, [*known.values()])
        for source in sources
    }

    def weight(source: Source) -> float:
        votes = sum(_VOTES[reason] for reason in sources[source])
        if source.shape == "whole" and table.qualifies:
            # `import os.path` is for code that goes on in the same way.
            is_path = source.item.startswith(f"{word}.")
            votes *= (
                (4 if is_path else 1)
                if code.startswith(source.item if is_path else f"{word}.")
                else 0.01
            )
        return votes * (2 if spelled[source] in known.values() else 1)

    source = max(sources, key=weight)
    specifier, form = spelled[source], _form(request, header, source, uses)
    stars = [] if table.type_tokens else [star.text for star in syntax.star_imports]
    if not specifier or form is None or specifier in stars:
        return
    agreeing = [found for found in sources if spelled[found] == specifier]
    reasons = [reason for found in agreeing for reason in sources[found]]
    evidence = {
        "importers": reasons.count("imported"),
        "is_exported": "exported" in reasons,
        "is_standard": "standard" in reasons,
        "is_conditional": set(reasons) == {"conditional"},
        "is_known_module": specifier in known.values(),
        "agreement": sum(map(weight, agreeing)) / sum(map(weight, sources)),
        "is_declared_elsewhere": any(name.role & Role.DECLARATION for name in syntax.names(word)),
        "is_garbled": all(name.is_garbled for name in uses),
        "may_be_global": word in table.ambient and specifier not in known.values(),
        "has_star": bool(stars),
        "is_unfinished": is_unfinished,
    }
    confidence = 0.85 * (0.4 + 0.6 * evidence["agreement"])
    for doubt, factor in _DOUBTS.items():
        confidence *= factor if evidence[doubt] else 1
    yield Missing(word, form, specifier, source.item, words.written[word].age, confidence, evidence)


def _form(request: Request, header: Header, source: Source, uses: Sequence[Name]) -> Form | None:
    """The source's form, in the dialect of this file."""
    table, shape = header.table, source.shape
    dialect = header.outermost[0].form.dialect if header.outermost else source.dialect
    if dialect != source.dialect and not source.item.isidentifier():
        return None
    if table.type_tokens and shape != "whole" and not source.item.startswith("type "):
        is_type = all(name.token.type in table.type_tokens for name in uses)
        headers = (header, *(found for _, found in _headers(request, header)))
        is_custom = is_type and any(s.form.shape == "types" for h in headers for s in h.statements)
        shape = "types" if is_custom else "names"
    return next((f for f in table.forms if (f.shape, f.dialect) == (shape, dialect)), None)
