from hypothesis import given
from hypothesis import strategies as st

from pca_core.messages import shorten, shorten_apart

LONG = "How satisfied were you, on the whole, with the "


def test_a_long_name_keeps_both_ends():
    assert shorten(LONG + "food", 24) == "How satisfied w…the food"


def test_names_that_differ_only_in_the_middle_keep_that_part():
    names = [f"{LONG}{thing} during your last stay with us" for thing in ("food", "room")]
    food, room = shorten_apart(names, 24)
    assert "food" in food
    assert "room" in room


@given(
    st.sets(
        st.lists(st.sampled_from([LONG, "a", "b", "x" * 30]), max_size=5).map(
            lambda parts: "".join(parts) + "."
        ),
        max_size=8,
    ),
    st.integers(16, 60),
)
def test_different_names_stay_different(names, length):
    assert len(set(shorten_apart(names, length))) == len(names)
