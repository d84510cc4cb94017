"""People's names in short labels, such as a transfer's other party or an account's name, where no sentence helps."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from gotgan.base.precomputed import regex
from gotgan.base.privacy.names import COMMON_SURNAME, SURNAME, may_be_a_name

# Syllables that given names are made of, and whole given names that are common enough to tell a name by themselves.
_FIRST = (
    "가강건경계고관광교구국권귀규근금기길나난남다달대덕도동두래만말명무문미민범병보복봉부빛사삼상새서석선설성세소솔송수숙순"
    "슬승시신아애양언여연영예오옥완요용우운원유윤율은을의이익인일자장재점정제종주준중지진찬창채천철초춘충치태택판필하학한"
    "해행향헌혁현형혜호홍화환효훈흥희"
)
_LAST = (
    "갑강건걸겸경곤관광교구국권규균근기길나남녀님다담덕도동라란람랑래련렬령례록룡률리린림만명모무묵문미민배범별복봉분비빈"
    "산삼상서석선설섭성솔송수숙순술슬승식신실심아안애양언연열엽영예오옥온완용우욱운웅원유윤율은을음익인일임자재정제조종주"
    "준중지진찬창채철춘태택표필하학한해헌혁현형혜호홍화환후훈휘흠흥희"
)
_USUAL = """
    가영 가은 건우 경숙 경아 경자 경호 경희 광수 광호 길동 나래 나연 다솜 다은 대성 도윤 도현 동욱 동현 동훈 명수
    명숙 명자 미경 미숙 미영 미정 민서 민석 민수 민아 민영 민우 민재 민정 민준 민지 민호 민희 바다 병철 보라 보람
    상철 상현 상호 상훈 서연 서영 서윤 서준 서현 선영 선우 선희 성민 성수 성준 성진 성현 성호 성훈 세영 소영 소연
    소희 수민 수빈 수아 수연 수영 수정 수진 수현 숙자 순옥 순자 순희 슬기 승민 승우 승현 승호 시우 아름 아영 연우
    영미 영민 영수 영숙 영순 영식 영자 영준 영진 영철 영호 영환 영희 예은 예준 예지 예진 옥순 용수 우진 유나 유리
    유미 유정 유진 윤서 윤아 윤정 윤호 은경 은미 은서 은숙 은영 은정 은주 은지 은혜 은희 재민 재영 재현 재호 재훈
    정민 정수 정숙 정순 정우 정은 정자 정호 정훈 정희 종수 종호 주연 주영 주원 주희 준서 준영 준우 준혁 준호 지민
    지수 지아 지연 지영 지우 지원 지윤 지은 지현 지혜 지호 지후 지훈 진수 진아 진영 진우 진호 진희 창수 채원 철수
    철호 춘자 태현 태호 태훈 태희 하나 하늘 하윤 하은 하준 한솔 현수 현숙 현아 현우 현정 현주 현준 현지 혜경 혜숙
    혜영 혜원 혜정 혜진 효진 희정 희진
    가람 가을 겨울 고은 노을 누리 다운 단비 라온 마루 미르 보미 사랑 새롬 샛별 소망 아라 아람 여름 은비 이슬 초롱 한결
"""
_WORDS = """
    강남구 강동구 강서구 강원도 경기도 경조사 고양이 구두방 기부자 김장철 김치찜 김포시 김해시 남양주 도시락 모바일
    박람회 박물관 방문비 배우자 서비스 선수금 신세계 어린이 어머니 어버이 여행자 오뚜기 오리온 오피스 우선주 우체국
    유치원 유튜브 이용자 이태원 인터넷 임대인 임차인 장보기 전기차 정기권 정수기 제주도 조의금 주유권 지하철 최고가
    최우수 최저가 편의점 한의원 한정식 현대차
    강남역 국세청 기숙사 노래방 도미노 명세서 배달비 안경원 오설록 운전자 이케아 인건비 장례식 주거래 지마켓 진에어
    한살림 나들이 동호회 부동산 사무실 부모님 장모님 선생님 사장님 고객님 어머님
    고금리 공무원 모기지 모으기 배스킨 사우나 성장형 우아한 유안타 이디야 이삿짐 장애인 진단비 차량유 태권도
    고수익 성장주 우량주 장기성 장기채 장기형 이천만 오천만 한우리 한마음
"""

_USUAL_NAMES, _ORDINARY_WORDS = frozenset(_USUAL.split()), frozenset(_WORDS.split())
_COMMONEST = "김박최"  # few other words begin so
_RARE_SURNAME = "[나라예경봉사부가복태목형피두감음빈동온호범좌팽승간상갈]"
# Endings that make a noun. Those of the second kind also end names, so they count only where the rest is unlike one.
_ENDS_A_WORD = "점소트료비집당밥국금세값액품물권증역청방카드컵탕면몰샵층팅츠스폰분시"
_MAY_END_A_WORD = "관회원서사장실차용형자래식제전체급산부과대합능적는한된"

# What banks and senders write against a name, with no space between.
_BANK = (
    "국민|신한|우리|하나|농협|기업|수협|신협|산업|제일|씨티|새마을|우체국"
    "|부산|대구|경남|광주|전북|제주|카카오|카뱅|토스|케이|은행|뱅크|뱅킹|페이|타행|당행|이체|송금|입금|출금"
)
_KIN = (
    "엄마|아빠|어머니|아버지|어머님|아버님|장모|장인|아들|딸|사위|며느리|손자|손녀|조카|동생|언니|누나|오빠|형|처남|처제"
    "|이모|고모|삼촌|친구|선배|후배|집주인|임차인|임대인|세입자"
)
_TITLE = "님|씨|명의|에게|께|대표|사장|선생|쌤|[팀부과차실원회소]장|대리|이사|총무|교수|기사|여사|목사|집사|권사"
_MEMO = (
    "월세|전세|보증금|용돈|회비|계비|곗돈|생활비|관리비|축의|부의|조의|결혼|생일|생신|돌잔치|부친|모친|축하|감사|선물|정산"
    "|상환|이자|급여|알바|레슨|과외|수업|여행|모임|식대|밥값|차용|빌린|대여"
)
_PRODUCT = "계좌|통장|예금|적금|보험|연금|청약|주식|증권|대출|학자금"
_BEFORE = regex(f"(?:{_BANK}|{_KIN}|{_MEMO}|[님호]|..[비돈값금])$")
_AFTER = regex(f"{_BANK}|{_KIN}|{_TITLE}|{_MEMO}|{_PRODUCT}|의$|.{{1,3}}[비값]$")
_A_PERSON_BEFORE = regex(f"(?<![가-힣])(?:{_KIN})님? ?$")
_A_PERSON_AFTER = regex(r" ?(?:명의|님|씨\b|에게)")
_A_PRODUCT_AFTER = regex(f"(?:의 ?| ?)(?:{_PRODUCT})")
_RUN = regex(r"\*?[가-힣]{3,}\*?")
_SURNAME, _COMMON_SURNAME = regex(f"(?=({SURNAME}|{_RARE_SURNAME}))"), regex(COMMON_SURNAME)
_USUAL_SURNAME = regex(SURNAME)
_SHORT = regex(f"{COMMON_SURNAME}[솔준훈현민철혁진윤빈결율웅욱찬희]")
_ROMAN = "kim|lee|park|choi|jung|jeong|kang|cho|yoon|yun|jang|lim|han|oh|seo|shin|kwon|hwang|ahn|song|yoo|hong"
_ROMANISED = regex(rf"(?:{_ROMAN}),?(?:[ -][a-z]{{2,12}}){{1,2}}|(?:[a-z]{{2,12}}[ -]){{1,2}}(?:{_ROMAN})", re.I)


def people_in(label: str, *, of_a_transfer: bool = False) -> Iterator[tuple[int, int]]:
    """The span of each name. The plainer its edges and the more its words point to a person, the rarer it may be."""
    for run in _RUN.finditer(label):
        (first, last), taken = run.span(), 0
        for surname in _SURNAME.finditer(label, first, last):
            start, end = surname.start(1), surname.end(1) + 2
            if start < taken or end > last or not (likeness := _likeness(label[start:end])):
                continue
            edges = (start == first or bool(_BEFORE.search(label, first, start))) + (
                end == last or bool(_AFTER.match(label, end, last))
            )
            if of_a_transfer:
                found = edges == 2 or (edges == 1 and likeness is _Like.SURE)
            elif edges < 2:
                found = False
            elif _A_PERSON_AFTER.match(label, end) or _A_PERSON_BEFORE.search(label, 0, start):
                found = True
            else:
                owns = _A_PRODUCT_AFTER.match(label, end) and (likeness is _Like.TYPICAL or label[start] in _COMMONEST)
                found = likeness is _Like.SURE or bool(owns)
            if found:
                taken = end
                yield start, end


def is_only_a_name(party: str) -> bool:
    """Of a transfer's other party. Standing alone, even a short or romanised name can be told."""
    return bool(_SHORT.fullmatch(party) or _ROMANISED.fullmatch(party))


def is_a_typical_name(word: str) -> bool:
    is_like = bool(_USUAL_SURNAME.match(word) and _likeness(word))
    return is_like and (word[0] in _COMMONEST or word[1:] in _USUAL_NAMES or (word[1] in _FIRST and word[2] in _LAST))


class _Like(Enum):
    POSSIBLE = auto()  # a surname, and two syllables that end as no noun does
    TYPICAL = auto()  # those are syllables of given names
    SURE = auto()


def _likeness(word: str) -> _Like | None:
    given, is_known = word[-2:], bool(_USUAL_SURNAME.match(word))
    if word in _ORDINARY_WORDS or "*" in word or (given not in _USUAL_NAMES and _AFTER.fullmatch(word)):
        return None
    if given in _USUAL_NAMES:
        return _Like.SURE if _COMMON_SURNAME.match(word) else _Like.TYPICAL
    if given[0] in _FIRST and given[1] in _LAST:
        if word[0] in _COMMONEST:
            return _Like.SURE
        if given[1] in _ENDS_A_WORD + _MAY_END_A_WORD:
            return _Like.POSSIBLE if is_known else None
        return _Like.TYPICAL if is_known else _Like.POSSIBLE
    is_a_noun = (
        _AFTER.fullmatch(word[:2])
        or given[1] in _ENDS_A_WORD
        or (given[1] in _MAY_END_A_WORD and word[0] not in _COMMONEST)
    )
    return _Like.POSSIBLE if is_known and not is_a_noun and may_be_a_name(word) else None
