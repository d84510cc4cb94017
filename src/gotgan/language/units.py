"""What a numeral counts, and the words that hold a quantity without any numeral."""

import re
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from gotgan.base.precomputed import regex
from gotgan.language.numerals import Script


class Kind(StrEnum):
    NUMBER = "number"  # no unit: 280, 3천
    MONEY = "money"  # in won
    FOREIGN_MONEY = "foreign_money"
    PERCENT = "percent"  # 4% is 4
    POINTS = "points"  # 2%p is 2
    AGE = "age"
    DECADE = "decade"  # 60대
    YEARS = "years"
    MONTHS = "months"
    WEEKS = "weeks"
    DAYS = "days"  # also a day of the month
    CLOCK = "clock"  # hours and minutes
    CALENDAR_YEAR = "calendar_year"
    CALENDAR_MONTH = "calendar_month"
    COUNT = "count"
    ORDINAL = "ordinal"
    MULTIPLE = "multiple"  # 반 is 0.5


@dataclass(frozen=True, slots=True)
class Unit:
    kind: Kind
    pattern: re.Pattern[str]
    scripts: frozenset[Script]
    least_in_words: int  # 오세요 is no age, and 사원 no sum


def _unit(kind: Kind, pattern: str, *scripts: Script, least_in_words: int = 0) -> Unit:
    return Unit(kind, regex(rf"[ -]?(?:{pattern})"), frozenset({Script.DIGITS, *scripts}), least_in_words)


_SINO, _NATIVE, _ENGLISH = Script.SINO, Script.NATIVE, Script.ENGLISH
_PERCENT = r"%|퍼센트|퍼센티지|퍼쎈트|퍼센|퍼(?!즐|포|펙)|프로(?!그|젝|필|모|세|야구)|푸로|쁘로"
_END = r"(?![a-z])"
_FOREIGN = rf"달러|유로|위안|엔화|파운드|(?:dollars?|bucks|usd|euros?|yen){_END}|\$"

# The first that matches wins.
UNITS = (
    _unit(Kind.POINTS, rf"(?:{_PERCENT}) ?(?:p{_END}|포인트|포인|피(?![가-힣])|points?{_END})|포인트", _SINO),
    _unit(Kind.POINTS, rf"(?:(?:percent(?:age)?|pct) )?(?:points?|pts?|ppts?|pp|p){_END}", _ENGLISH),
    _unit(Kind.PERCENT, rf"{_PERCENT}|(?:per ?cent|pct){_END}", _SINO, _ENGLISH),
    _unit(Kind.MONEY, rf"원(?!래|하|해|금|리금)|(?:won(?!')|krw){_END}|₩", _SINO, _ENGLISH, least_in_words=10),
    _unit(Kind.FOREIGN_MONEY, _FOREIGN, _SINO, _ENGLISH),
    _unit(Kind.FOREIGN_MONEY, r"(?<![ -])(?:불(?![입가과리량안편법필구어었려리])|엔(?=[을이짜어]))"),
    _unit(
        Kind.AGE,
        r"(?<! )(?:살|세(?!금|대))|(?:살|세)(?![가-힣])|(?:살|세)(?=[에까부로면은는쯤때])",
        _SINO,
        _NATIVE,
        least_in_words=10,
    ),
    _unit(Kind.AGE, rf"(?:years?|yrs?)[ -](?:old|of age){_END}|y/?o{_END}", _ENGLISH),
    _unit(Kind.YEARS, rf"개?년|(?:years?|yrs?){_END}", _SINO, _ENGLISH),
    _unit(Kind.YEARS, r"(?<![\d네] )(?<!\d)해(?![주줘봐보볼요서야지라외당약고결])", _NATIVE),
    _unit(Kind.MONTHS, rf"개월|(?:months?|mos?){_END}", _SINO, _ENGLISH),
    _unit(Kind.MONTHS, r"달(?![러라려])", _NATIVE),
    _unit(Kind.WEEKS, rf"주일|(?:weeks?|wks?){_END}", _SINO, _ENGLISH),
    _unit(Kind.WEEKS, r"(?<! )주(?![택식유세면고])|주(?![가-힣])", _NATIVE),
    _unit(Kind.DAYS, rf"(?<! )일(?![찍하해시때텐까]| 때| ?경우| ?[거것])|days?{_END}", _ENGLISH),
    _unit(Kind.CALENDAR_MONTH, r"(?<! )월"),
    _unit(Kind.CLOCK, rf"시간|(?:hours?|minutes?|mins?|o'clock|am|pm){_END}", _NATIVE, _ENGLISH),
    _unit(Kind.CLOCK, r"(?<! )(?:분|초(?!과)|시(?!작))"),
    _unit(Kind.DECADE, r"(?<=[0십])대(?!로|신)|(?<=0)'?s\b", _SINO),
    _unit(
        Kind.ORDINAL,
        rf"번 ?째|번쨰|째|(?<=\d)(?:번(?![다답단대데돈]|[ ]?돈)|st{_END}|nd{_END}|rd{_END}|th{_END})",
        _NATIVE,
    ),
    _unit(Kind.MULTIPLE, rf"배(?![우달민송당])|곱절|(?:times|x|fold){_END}", _NATIVE, _ENGLISH),
    _unit(
        Kind.COUNT,
        r"개(?!인)|건(?![강보데가지])|가지(?!고)|명(?![퇴예])|번(?![다답단대데돈]|[ ]?돈)|채(?![우워권])|군데|곳"
        r"|(?<=\d)(?:[회평층등화차호]|인(?=분| ?가[구족]))",
        _NATIVE,
    ),
)


def _words(kind: Kind, values: dict[str, str]) -> list[tuple[str, Kind, Decimal]]:
    return [(pattern, kind, Decimal(value)) for pattern, value in values.items()]


_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905

WORDS = (
    *_words(Kind.AGE, {"환갑|회갑|육순": "60", "진갑": "61", "칠순|고희": "70", "팔순": "80", "구순": "90"}),
    *_words(Kind.POINTS, {r"\bhalf a (?:percent(?:age)? )?point\b": "0.5", r"\ba (?:percentage|full) point\b": "1"}),
    *_words(Kind.PERCENT, {r"\bhalf a percent\b": "0.5"}),
    *_words(Kind.PERCENT, {rf"(?<!\d){tenths}할(?![부인])": f"{tenths}0" for tenths in range(1, 10)}),
    *_words(Kind.YEARS, {r"반 ?년|\bhalf a year\b": "0.5", r"\ba year and a half\b": "1.5", r"\ba decade\b": "10"}),
    *_words(
        Kind.YEARS, {r"\ba year\b(?= (?:earl|late|soon|long))|(?<=by )a year\b|\bone(?= (?:more|extra) year)": "1"}
    ),
    *_words(Kind.YEARS, {r"(?<=\ban extra )year\b|(?<=\banother )year\b": "1"}),
    *_words(Kind.DAYS, {"하루": "1", "이틀": "2", "사흘": "3", "나흘": "4", "닷새": "5", "열흘": "10", "보름": "15"}),
    *_words(
        Kind.MULTIPLE,
        {
            r"반의 ?반|\ba quarter\b": "0.25",
            r"\b(?:a|one)[ -]third\b": "0.3333333333",
            r"\ba fifth\b": "0.2",
            r"\ba tenth\b": "0.1",
            r"\btwo[ -]thirds\b": "0.6666666667",
            r"절반|반 ?토막|반값|(?<![가-힣])반(?=[만은을이도밖쯤 ]|정도|$)|(?<![일기후초중전동])반(?=으로|만 )"
            r"|\bhalf\b(?! a [mb]illion)|\bhalv(?:e[sd]?|ing)\b": "0.5",
            r"곱절|갑절|따블|더블|(?<![가-힣])배로|\btwice\b|\bdoubl(?:e[sd]?|ing)\b": "2",
            r"\btripl(?:e[sd]?|ing)\b": "3",
        },
    ),
    *_words(Kind.ORDINAL, {r"첫 ?번 ?째|첫째": "1"}),
    *_words(Kind.ORDINAL, {rf"\b{word}\b": str(place) for place, word in enumerate(_ORDINALS, 1)}),
)
