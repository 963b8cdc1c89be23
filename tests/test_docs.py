"""Every Python block of the README and the docs runs as it stands, or is quoted from a file.

A block that defines a test is given to pytest. A block of any language is quoted if the
comment `<!-- source: path -->` comes just before it.
"""

import re
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(
    r"(?:<!-- source: (?P<source>\S+) -->\s*?)?"
    r"^(?P<indent> *)```(?P<language>\w*)\n(?P<code>.*?)^(?P=indent)```$",
    re.MULTILINE | re.DOTALL,
)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks():
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        for block in BLOCK.finditer(text):
            line = text.count("\n", 0, block.start()) + 1
            yield f"{page.name}:{line}", block


def python_blocks():
    for place, block in blocks():
        if block["language"] == "python" and not block["source"]:
            yield pytest.param(dedent(block["code"]), id=place)


def quoted_blocks():
    for place, block in blocks():
        if block["source"]:
            yield pytest.param(dedent(block["code"]), block["source"], id=place)


@pytest.mark.parametrize(("code", "source"), list(quoted_blocks()))
def test_the_quoted_block_is_in_its_source(code, source):
    lines = (ROOT / source).read_text(encoding="utf-8").splitlines(keepends=True)
    length = code.count("\n")
    excerpts = (dedent("".join(lines[at : at + length])) for at in range(len(lines)))
    assert code.strip() and code in excerpts, f"{source} no longer has these lines"


def test_every_source_comment_has_its_block():
    comments = sum(page.read_text(encoding="utf-8").count("\n<!-- source:") for page in PAGES)
    assert comments <= len(list(quoted_blocks()))


@pytest.mark.parametrize("code", list(python_blocks()))
def test_the_block_runs(code, tmp_path):
    script = tmp_path / "block.py"
    script.write_text(code, encoding="utf-8")
    command = [sys.executable, *(["-m", "pytest"] if "def test_" in code else []), script]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w-]", "", it.lower().replace(" ", "-")) for it in headings
            ]
