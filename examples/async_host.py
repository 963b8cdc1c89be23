"""Embeds reactor in an async program: one task types, and another presses Tab."""

import anyio

from reactor import Document, Session, open_session

SOURCE = """\
def checkout(items):
    total = sum(item.price for item in items)
    log("total", total)
    return total
"""


async def type_over(document: Document, old: str, new: str) -> None:
    start = document.text.value.index(old)
    document.replace(start, start + len(old), "")
    for offset, key in enumerate(new, start):
        await anyio.sleep(0.05)
        document.replace(offset, offset, key)


async def press_tab(nes: Session, times: int) -> None:
    async for suggestion in nes.suggestions:
        print("Tab:", suggestion.explanation)
        nes.accept(suggestion)
        if nes.metrics().outcomes.accepted == times:
            break


async def main() -> None:
    async with open_session() as nes:
        document = nes.open("file:///cart.py", SOURCE)
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(press_tab, nes, 2)
            await type_over(document, "total", "amount")
        print(document.text)


if __name__ == "__main__":
    anyio.run(main)  # or, with trio installed: anyio.run(main, backend="trio")
