"""Texts and edits with the awkward characters over-represented."""

from hypothesis import strategies as st

from reactor.text import Edit, Replacement

strings = st.text("ab \r\n\n\f\u2028é🎉", max_size=24)


@st.composite
def edits(draw, base):
    cuts = sorted(draw(st.lists(st.integers(0, len(base)), max_size=6)))
    ranges = zip(cuts[::2], cuts[1::2], strict=False)
    return Edit(tuple(Replacement(start, end, draw(strings)[:5]) for start, end in ranges))


@st.composite
def edited(draw, times=1):
    """A text, and edits that apply one after the other."""
    base = text = draw(strings)
    made = []
    for _ in range(times):
        made.append(draw(edits(text)))
        text = made[-1].apply(text)
    return base, *made
