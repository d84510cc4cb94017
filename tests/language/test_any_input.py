import sys
from datetime import date
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gotgan import language
from gotgan.language import normalise, periods, quantities, stray_quantities

TODAY = date(2026, 6, 20)
PIECES = [*"0123456789.,-~/%+ 일이삼십백천만억조원년월세살반쩜한두", "부터", "까지", "분의", "지난", "주", "달", "9999"]
PIECES += ["one ", "hundred ", "million ", "and ", "a ", "half ", "point ", "may ", "to ", "0001-01-01", "9999-12-31"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.text(max_size=20))
def test_any_text_gives_ordered_spans_inside_it(typed):
    text = normalise(typed).text
    for spans, within in (
        ([it.span for it in quantities(text)], text),
        ([it.span for it in periods(text, TODAY)], text),
        (stray_quantities(typed), typed),
    ):
        assert all(0 <= span.start < span.end <= len(within) for span in spans)
        assert all(left.end <= right.start for left, right in pairwise(spans))
    for reader in (language.read_won, language.read_rate, language.read_day, language.read_month):
        reader(typed)
    language.read_whole(typed, "years")


def calls_to_read(text):
    calls = []
    sys.setprofile(lambda *_: calls.append(None))
    try:
        stray_quantities(text)
        periods(text, TODAY)
    finally:
        sys.setprofile(None)
    return len(calls)


@pytest.mark.parametrize(
    "piece", ["1", "1,", "1.", "일", "만", "1억 ", "one hundred and ", "a ", "1일~", "-", "어제부터"]
)
def test_work_grows_in_step_with_the_text(piece):
    assert calls_to_read(piece * 400) <= 4.4 * calls_to_read(piece * 100)
