from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reactor.project import patch_base, unified_patch

PIECES = ["a", "é", " ", "\t", "\f", "\r", "\u2028", "\ufeff", "-- ", "++ ", "\\", "@@"]
lines = st.builds(
    lambda pieces, end: ("".join(pieces) + end).encode(),
    st.lists(st.sampled_from(PIECES), max_size=3),
    st.sampled_from(["\n", "\n", "\r\n", ""]),
)
kept = st.lists(lines, max_size=12).map(b"".join).map(lambda text: (text, text))
changed = st.tuples(*[st.lists(lines, max_size=2).map(b"".join)] * 2)
names = st.text("ab é\"'\\\t\n-", min_size=1, max_size=5)


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(folder=names, name=names, stretches=st.lists(kept | changed, min_size=1, max_size=8))
def test_git_apply_turns_before_into_after(repository, folder, name, stretches):
    path = f"{folder}/{name}"
    before, after = (b"".join(side) for side in zip(*stretches, strict=True))
    repository.write({path: before})

    repository.git("apply", "--allow-empty", stdin=unified_patch(path, before, after))

    assert (repository.root / path).read_bytes() == after


def test_distant_changes_get_hunks_of_their_own():
    before = b"".join(b"%d\n" % number for number in range(1, 13))
    assert unified_patch("n", before, b"one" + before[1:-3] + b"twelve").decode() == (
        "diff --git a/n b/n\n--- a/n\n+++ b/n\n"
        "@@ -1,4 +1,4 @@\n-1\n+one\n 2\n 3\n 4\n"
        "@@ -9,4 +9,4 @@\n 9\n 10\n 11\n-12\n+twelve\n\\ No newline at end of file\n"
    )


def test_git_applies_it_to_a_file_that_git_converts_to_crlf(repository):
    repository.git("config", "core.autocrlf", "true")
    repository.commit({"a": "a\r\nb\r\n"})
    repository.git("apply", stdin=unified_patch("a", b"a\r\nb\r\n", b"a\r\nB\r\n"))
    assert repository.read("a") == "a\r\nB\r\n"


def test_paths_count_from_where_git_apply_counts_them(repository):
    repository.write({"sub/inner/a": "", "../elsewhere/a": ""})
    root, above = repository.root, repository.root.parent
    assert patch_base(root / "sub/inner", standing_in=root / "sub") == root
    assert patch_base(root, standing_in=above) == above
    assert patch_base(root, standing_in=above / "elsewhere") == root
