"""What finds a door: a road and its number, a lot, or a flat. The town and the estate's name stay."""

import re
from collections.abc import Iterator

from gotgan.base.precomputed import regex
from gotgan.base.privacy.identifier import Identifier, Kind

_A_HINT = regex(r"(?:[로길동리가산]|파트|빌라|맨션|스텔|타워) ?\d++(?!호점)|동 ?[bB]")
# A quantity goes on with its unit, and 을지로3가 and 종로 2호점 are no doors.
_UNIT = r" ?(?:[만천억백원년월일세살개평분회명배]+(?![가-힣])|[만천억]원|개월|프로|퍼센트|정도|쯤)"
_ENDS = rf"(?![,.~/:-]?\d|[a-zA-Z%]|{_UNIT}|[가-힣](?<![에의번을를은는]))"
_NUMBER = r"\d{1,4}(?:-\d{1,4})?"
_DOOR = r"[bB]?\d{1,4} ?호(?![점선])"
_FLAT = rf"(?:(?<![\w-])[가나다라마바A-Za-z]|(?<![\d-])\d{{1,4}}) ?동 ?(?:\d{{1,2}} ?층 ?)?{_DOOR}"
_WITHIN = rf"(?:,? ?(?:{_FLAT}|(?:\d{{1,2}}층 ?)?{_DOOR}))?"
_ROAD = r"(?<![가-힣])[가-힣]{1,8}\d{0,2}(?<![으별])"
_TOWN = r"[가-힣]{2}(?<![친가])(?<![퇴망약직매입요환출지기속여령택])[시군구] (?:[가-힣]{1,4}[구읍면] )?"
_NO_ROAD = r"(?!(?:카드|계좌|하나|추가|별도|정도|이자|[월전]세|이체|펀드|[이그]대|[따새바지])로)"
_NO_ROAD += r"(?![가-힣]*(?:[가-힣][비료]|할부|[선후시]불|이체|음대|맘대)로)"
_NO_DATE = r"(?!20[1-9]\d(?:-[01]?\d)?(?![\d-]|,? ?\d))"  # 순례길 2028, 여름휴가 2027-08

# In a sentence, 로 is likelier a particle and 3-4 a range, so these need the town or a word that only addresses have.
# Compiled on first use, which most imports never come to.
_ANYWHERE = (
    rf"({_ROAD}로 ?\d{{1,4}}[가-힣]?길 ?{_NUMBER}{_ENDS}{_WITHIN})",
    rf"{_TOWN}{_NO_ROAD}({_ROAD}[로길] ?{_NUMBER}{_ENDS}{_WITHIN})",
    rf"[가-힣][동리가] ?((?:산 ?)?{_NUMBER} ?번지{_WITHIN})",
    rf"{_TOWN}[가-힣]{{1,5}}\d?(?<!금)[동리] ((?:산 ?)?{_NUMBER}{_ENDS}{_WITHIN})",
    rf"({_FLAT})",
    rf"(?:아파트|빌라|맨션|오피스텔|타워) ?(\d{{1,4}}-\d{{3,4}}(?:호|{_ENDS})|{_DOOR})",
)
_IN_A_LABEL = (
    rf"{_NO_ROAD}({_ROAD}[로길] ?{_NO_DATE}{_NUMBER}{_ENDS}{_WITHIN})",
    rf"[가-힣]{{2}}\d?(?<!금)[동리가] ?((?:산 ?)?{_NO_DATE}\d{{1,4}}-\d{{1,3}}{_ENDS}{_WITHIN})",
)


def addresses(text: str, *, in_a_label: bool = False) -> Iterator[Identifier]:
    if not _A_HINT.search(text):
        return
    patterns, reached = _ANYWHERE + _IN_A_LABEL if in_a_label else _ANYWHERE, 0
    spans = (match.span(1) for pattern in patterns for match in re.finditer(pattern, text))
    for start, end in sorted(spans, key=lambda it: (it[0], -it[1])):
        if start >= reached:
            reached = end
            yield Identifier(Kind.ADDRESS, start, end)
