from hypothesis import given
from hypothesis import strategies as st

from explorer.backends.common.added_tokens import split_at_names

short = st.text("a|(.\n", min_size=1, max_size=4)
names = short | short.map(("a" * 60).__add__)


@given(st.sets(names, min_size=1), st.lists(names).map("".join))
def test_the_leftmost_and_then_the_longest_name_is_matched(wanted, text):
    expected, place = [], 0
    while place < len(text):
        name = max((n for n in wanted if text.startswith(n, place)), key=len, default="")
        expected += [(place, name)] * bool(name)
        place += len(name) or 1
    found = list(split_at_names(text, wanted))
    assert [(start, part) for start, part, is_name in found if is_name] == expected
    assert "".join(part for _, part, _ in found) == text
