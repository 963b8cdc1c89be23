"""Providers that ask a model server. Nothing heavy is imported until one is opened."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from reactor.nes import Provider
from reactor.providers.models.errors import ModelError
from reactor.providers.models.settings import ModelSettings

__all__ = ["ModelError", "ModelSettings", "check", "open_fill_in_middle", "open_next_edit_model"]


@asynccontextmanager
async def open_next_edit_model(settings: ModelSettings) -> AsyncIterator[Provider]:
    """A provider that has a model rewrite the lines around the cursor."""
    from reactor.providers.models.next_edit import NextEdit
    from reactor.providers.models.server import open_server

    async with open_server(settings) as server:
        yield Provider("next edit", NextEdit(server).propose, wait_for_pause=True)


@asynccontextmanager
async def open_fill_in_middle(settings: ModelSettings) -> AsyncIterator[Provider]:
    """A provider that has a model write on from the cursor."""
    from reactor.providers.models.fill_in_middle import FillInMiddle
    from reactor.providers.models.server import open_server

    async with open_server(settings) as server:
        yield Provider("fill in the middle", FillInMiddle(server).propose, wait_for_pause=True)


async def check(settings: ModelSettings, *, fill_in_middle: bool = False) -> str:
    """Ask the model for one token. Say how that went in one line, or raise `ModelError`."""
    from reactor.providers.models.probe import probe

    return await probe(settings, fill_in_middle)
