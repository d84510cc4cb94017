import unicodedata
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gotgan.base.figures import Unit, display
from gotgan.base.messages import Language
from gotgan.language import normalise, quantities


def read(typed):
    return " ".join(f"{it.kind}:{it.value.normalize():f}" for it in quantities(normalise(typed).text))


READINGS = {
    "money:150000000": [
        "1억5천", "1억 5천만원", "1.5억", "일억오천",
        "1억 5000", "1억오천이면", "150 million won", "1억 5천원",
    ],
    "money:2500000": [
        "250만", "이백오십만원씩", "2,500,000원", "2.5M", "₩2500000",
        "two and a half million", "２５０만 원", "2백50만원", "250 만원",
    ],
    "money:35000": ["3만5천원", "3만 5천 원", "삼만오천원", "35k", "thirty-five thousand won"],
    "money:50000": ["홈플러스 5만원", "5만 불입", "보유한 해외 주식 5만원"],
    "money:10000": ["만원도 안 되는", "만 원"],
    "money:15000": ["만오천원", "만5천원"],
    "money:500000": ["half a million", "오십만"],
    "money:100000000": ["1억이 생기면", "a hundred million"],
    "money:100000000 age:65": ["1억 65세에"],
    "money:30000 money:50000": ["3~5만원", "3만 5만"],
    "money:-300000": ["-30만원", "마이너스 30만원", "−300,000원"],
    "foreign_money:2000": ["$2,000", "2천 달러", "2천불", "2000엔짜리"],
    "number:300": ["삼백이면", "생활비삼백으로", "300", "3백"],
    "number:150": ["저축만 150", "저축만150", "150인데", "150 번다", "150일 때", "백오십씩"],
    "number:3000": ["3천 깨지면", "삼천"],
    "number:62": ["육십이에", "sixty two"],
    "number:60": ["육십이면"],
    "number:3.2": ["3쩜2로", "삼점이", "three point two"],
    "percent:5.5": ["오쩜오프로", "5.5 %", "5.5퍼", "five and a half percent"],
    "percent:20": ["2할"],
    "percent:5": ["수익률이오프로면"],
    "percent:-1": ["마이너스 1%", "minus one percent"],
    "points:0.5": ["0.5%p", "0.5퍼센트포인트", "half a point", ".5 percentage points", "0.5％P"],
    "age:63": ["만 63세", "만63세", "예순세 살", "육십삼세", "63 years old", "age 63", "63살까지"],
    "age:62": ["예순둘에"],
    "age:60": ["환갑", "예순", "예순살"],
    "age:105": ["백다섯 살"],
    "age:100": ["백살까지", "백세"],
    "years:2": ["두 해만", "이년", "2년", "two years"],
    "years:1.5": ["1년 반", "1년 6개월", "a year and a half"],
    "months:1 number:300": ["한달에 300"],
    "calendar_year:2031": ["2031년에", "in 2031"],
    "multiple:0.5": ["반으로", "절반", "반토막", "in half", "2분의 1", "생활비반으로"],
    "multiple:2": ["두배로", "2배", "double", "갑절"],
    "ordinal:3": ["세번째꺼", "3번", "셋째", "the third", "3rd"],
    "count:2": ["두개만", "2건", "둘"],
    "decade:60": ["60대에"],
    "": [
        "이만 갈게요", "일만 하다가", "오세요", "사원", "천만에요", "만일", "하나은행", "네 해주세요", "일반으로",
        "이 프로그램", "쉰다", "백수", "천천히", "조금만", "영원히", "이번", "the last one", "기억이", "공원", "반영",
        "소득 공백 기간", "그만 일할래", "열심히", "구조", "인천에", "괜찮을까 모르겠구만",
    ],
}  # fmt: skip


@pytest.mark.parametrize(("typed", "meant"), [(typed, meant) for meant, forms in READINGS.items() for typed in forms])
def test_reads(typed, meant):
    assert read(typed) == meant


@pytest.mark.parametrize("typed", ["두세 해", "수십만원", "2~3년", "저축이백만원", "9" * 40])
def test_what_could_be_two_values_is_doubtful(typed):
    assert {it.doubtful for it in quantities(typed)} == {True}


@given(st.integers(20, 119))
@settings(derandomize=True, max_examples=40, deadline=None)
def test_any_age_reads_the_same_in_native_numerals(age):
    tens = ["", "열", "스물", "서른", "마흔", "쉰", "예순", "일흔", "여든", "아흔", "백 ", "백열"][age // 10]
    ones = ["", "한", "두", "세", "네", "다섯", "여섯", "일곱", "여덟", "아홉"][age % 10]
    assert read(f"{tens}{ones} 살") == f"age:{age}"


@given(st.integers(1, 10**12))
@settings(derandomize=True, max_examples=100, deadline=None)
def test_what_is_displayed_reads_back_to_within_its_rounding(won):
    for language in Language:
        [shown] = quantities(normalise(display(won, Unit.WON)[language]).text)
        assert float(shown.value) == pytest.approx(won, rel=0.05)


def test_a_span_leads_back_to_what_was_typed():
    typed = unicodedata.normalize("NFD", "생활비를   ３００\u200b만원으로")
    plain = normalise(typed)
    (found,) = quantities(plain.text)
    assert unicodedata.normalize("NFC", plain.original(found.span).of(typed)) == "３００\u200b만원"


def spelt(number, digit):
    def group(value):
        places = zip(f"{value:04}", ("천", "백", "십", ""), strict=True)
        return "".join(("" if d == "1" and place else digit(d)) + place for d, place in places if d != "0")

    groups = ((number // 10**8, "억"), (number // 10**4 % 10**4, "만"), (number % 10**4, ""))
    return "".join(group(value) + name for value, name in groups if value)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.integers(1, 10**8 - 1).map(lambda it: it * 10**4) | st.integers(10, 10**8 - 1))
def test_any_sum_reads_the_same_however_it_is_spelt(won):
    forms = [f"{won:,}", spelt(won, lambda d: "영일이삼사오육칠팔구"[int(d)])]
    assert {quantities(form + "원")[0].value for form in forms} == {Decimal(won)}
