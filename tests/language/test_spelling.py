import pytest

from gotgan.language.spelling import Speller

SPELLER = Speller(["생활비", "국민연금", "스타벅스", "카페", "pension"], never={"tension", "생활이"})


@pytest.mark.parametrize(
    ("typed", "mended"),
    [("생할비를 줄이면", "생활비를 줄이면"), ("내국민연굼은", "내국민연금은"), ("생활이 어렵다", "생활이 어렵다")],
)
def test_a_slip_inside_a_text_is_mended_in_place(typed, mended):
    assert SPELLER.respelt(typed) == mended


def test_an_english_slip_is_found_and_a_real_word_is_left():
    assert [(tuple(span), word) for span, word in SPELLER.english_slips("my pensoin tension")] == [((3, 10), "pension")]


@pytest.mark.parametrize(("typed", "meant"), [("스타박스", ["스타벅스"]), ("카패", ["카페"]), ("카레", [])])
def test_a_short_word_may_differ_only_in_how_a_sound_is_spelt(typed, meant):
    assert SPELLER.nearest(typed) == meant
