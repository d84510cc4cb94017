from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest

from gotgan.base.figures import Figure, Sentence, Source, Unit, display
from gotgan.base.messages import Language, Text, localize
from gotgan.base.messages.particles import particle_for
from gotgan.health.measure import say


@pytest.mark.parametrize(
    ("value", "unit", "korean", "english"),
    [
        (848_160_941, Unit.WON, "8억 4,816만 원", "₩848.2 million"),
        (300_000_000, Unit.WON, "3억 원", "₩300 million"),
        (99_995_000, Unit.WON, "1억 원", "₩100 million"),
        (1_425_000, Unit.WON, "143만 원", "₩1.43 million"),
        (349_700, Unit.WON_PER_MONTH, "349,700원", "₩349,700"),
        (500_000, Unit.WON, "50만 원", "₩500,000"),
        (-58_000_000, Unit.WON, "-5,800만 원", "-₩58 million"),
        (Decimal("-0.2"), Unit.WON, "0원", "₩0"),
        (79_140_503_000_000, Unit.WON, "79조 1,405억 원", "₩79.14 trillion"),
        (-1_427_972, Unit.WON_EXACT, "-1,427,972원", "-₩1,427,972"),
        (46_743_000_000, Unit.USD, "467억 4,300만 달러", "$46.74 billion"),
        (0.041, Unit.RATE, "4.1%", "4.1%"),
        (0.0325, Unit.RATE, "3.25%", "3.25%"),
        (Fraction(2, 3), Unit.RATE, "66.7%", "66.7%"),
        (-0.00001, Unit.RATE, "0%", "0%"),
        (0.9971, Unit.PROBABILITY, "99% 이상", "over 99%"),
        (0.8499, Unit.PROBABILITY, "84%", "84%"),  # which misses a target of 85%
        (0.85, Unit.PROBABILITY, "85%", "85%"),
        (1 - 0.9, Unit.PROBABILITY, "10%", "10%"),
        (0.002, Unit.PROBABILITY, "1% 미만", "under 1%"),
        (1, Unit.PROBABILITY, "100%", "100%"),
        (1, Unit.YEARS, "1년", "1 year"),
        (2.46, Unit.MONTHS, "2.5개월", "2.5 months"),
        (2033, Unit.YEAR, "2033년", "2033"),
        (date(2027, 2, 3), Unit.DATE, "2027년 2월 3일", "2027-02-03"),
        ("2026-06", Unit.MONTH, "2026년 6월", "2026-06"),
    ],
)
def test_display(value, unit, korean, english):
    assert display(value, unit) == Text(korean, english)


@pytest.mark.parametrize(
    ("word", "forms", "particle"),
    [("300만 원", "은/는", "은"), ("65세", "이/가", "가"), ("4.1%", "을/를", "를"), ("3개월", "으로/로", "로"),
     ("예금", "으로/로", "으로"), ("0.041", "으로/로", "로"), ("적금(2)", "이/가", "이"),
     ("이익률(ROE)", "은/는", "은"), ("DSR", "이/가", "이"), ("(3)", "을/를", "을")],
)  # fmt: skip
def test_a_particle_follows_the_sound_before_it(word, forms, particle):
    assert particle_for(word, forms) == particle


def test_a_sentence_keeps_its_figures_through_storage_and_localises():
    day = Figure.of("maturity", date(2027, 2, 20), Unit.DATE, Source.row("accounts", 1))
    name = Figure.of("deposit", "{day} 예금", Unit.WORDS, Source.row("accounts", 1))
    sentence = say("item.deposit", name=name, day=day)

    assert Sentence.model_validate(sentence.document()) == sentence
    english = localize(sentence.document(), Language.EN)
    assert english["text"] == "{day} 예금 (2027-02-20)"
    assert english["figures"][1]["source"] == {"kind": "row", "ref": "accounts/1"}


def test_a_bare_number_cannot_enter_a_sentence():
    with pytest.raises(AttributeError):
        say("item.deposit", name=Text.verbatim("예금"), day=20270220)
