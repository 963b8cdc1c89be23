"""Adds a provider of your own, which races the built-in predictor."""

import re
from collections.abc import AsyncIterator

import anyio

from reactor import PREDICTOR, Edit, Proposal, Request, open_session

MISSPELLINGS = {"recieve": "receive", "seperate": "separate"}


async def spelling(request: Request) -> AsyncIterator[Proposal]:
    """A plain function would do. An async one can call a service, and is cancelled by typing."""
    if request.active is None:
        return
    for word in re.finditer(r"\w+", request.documents[request.active].text.value):
        if right := MISSPELLINGS.get(word[0]):
            edit = Edit.replace(word.start(), word.end(), right)
            yield Proposal(request.active, edit, confidence=0.9, explanation=f"spell it {right}")


async def main() -> None:
    async with open_session(providers=[PREDICTOR, spelling]) as nes:
        document = nes.open("file:///notes.md", "We recieve each order in a seperate message.\n")
        while suggestion := await nes.ask(document):
            print(f"{suggestion.provider}: {suggestion.explanation}")
            nes.accept(suggestion)
        print(document.text)


if __name__ == "__main__":
    anyio.run(main)
