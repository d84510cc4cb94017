"""Settles the words whose part depends on their neighbours: negations, and words with two senses."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import takewhile

from gotgan.language import Kind
from gotgan.prepay.reading.lexicon import PARTICLES, Role, roles
from gotgan.prepay.reading.tokens import Token, recast

VERBS = roles("prepay pay do")

# A verb or an adjective that the lexicon lacks is known by its ending.
REASON = re.compile(
    r"(?:[는은인던한운큰픈싼건]데|[아어여해와워라가파빠나봐져려돼써커내쳐겨]서|니까|니깐|으니|[하되오가이더]니|길래|거든|잖아|다가|때문에|땜에|김에|까봐|바람에|덕분에|탓에|통에|전에|위해|의미로|기념으로|겸|느라고?"
    r"|려고|도록|(?:[가-힣]{2}|[하있없많싶좋했크])지만|[가-힣]면|[가-힣]라)[요여]?$"
)
FINAL = re.compile(
    r"(?:[어아해세네게래까데에죠구고지나가줘돼워려와봐져파빠대라서군걸][요용여]|니다|십시오"
    r"|[가-힣][어아해줘봐워져돼파빠죠냐]|[었았했겠있없많싶좋렵같였됐][^은는을던]|[는한된온간]다|[을할볼줄릴][게까래께]|[는인한]가|[가-힣][니디])$"
)
_OTHER_ENDING = re.compile(r"(?:[가-힣][고게히며]|[가-힣]{2}[구지든자려다네])$")

_PAST = re.compile(r"[았었했냈](?!으면|음)|[준한]다[고던]")  # but 갚았으면 해요 is a wish

_NEGATED = {
    **dict.fromkeys(VERBS, Role.CANCEL),
    Role.EXCLUDE: Role.ADD,
    Role.ADD: Role.EXCLUDE,
    Role.KEEP: Role.FILLER,
    Role.ANEW: Role.FILLER,
    Role.CANCEL: Role.WAIT,
    Role.SPEND: Role.EXCLUDE,
    Role.YES: Role.WAIT,
}
_NEGATED_BEFORE = {Role.EXCLUDE_BEFORE: Role.ADD_BEFORE, Role.ADD_BEFORE: Role.EXCLUDE_BEFORE, Role.CANCEL: Role.WAIT}
_CONDITIONS = roles("name period quantity instalment lump_sum")
_MAY_DESCRIBE = roles("unknown action unrelated not_after")
_FINAL_NIEUN = "\u11ab"  # as in 먹은, 가는
_HEADS = _CONDITIONS | roles("thing spend all to_only to_also to_and add exclude instead keep cancel among")
_WITHOUT_A_NUMBER = {"위": Role.HEAD, "아래": Role.TAIL, "밑": Role.TAIL, "까지": Role.TO_ALSO, "안하는": Role.CANCEL}
_AFTER_A_NUMBER = roles("at_least over at_most under budget")


def is_predicate(token: Token) -> bool:
    return any(ending.search(token.word) for ending in (REASON, FINAL, _OTHER_ENDING))


def settled(tokens: Sequence[Token]) -> list[Token]:
    kept = _without_negations([token for token in tokens if token.text not in ("'", '"', "(", ")")])
    return [recast(token, _sense(token, kept[:at], kept[at + 1 :])) for at, token in enumerate(kept)]


def _without_negations(tokens: list[Token]) -> list[Token]:
    kept: list[Token] = []
    for at, token in enumerate(tokens):
        last = kept[-1] if kept else None
        forbids = token.role is Role.NOT_AFTER or token.text.startswith("말")
        if last and last.role is Role.NOT and token.role in _NEGATED:
            kept[-1] = recast(token, _NEGATED[token.role])
        elif last and last.role is Role.NOT and token.role is Role.UNKNOWN and at + 1 == len(tokens):
            kept[-1] = recast(token, Role.CANCEL)  # 안 헐래
        elif last and forbids and last.role in _NEGATED and last.text.endswith(("지", "지는", "진")):
            kept[-1] = recast(last, _NEGATED[last.role])
        elif last and last.role is Role.NOT_BEFORE and token.role in _NEGATED_BEFORE:
            kept[-1] = recast(token, _NEGATED_BEFORE[token.role])
        elif last and last.role is Role.NOT_BEFORE and token.role in VERBS:
            names_something = any(later.role in _CONDITIONS for later in tokens[at:])
            kept[-1] = recast(token, Role.EXCLUDE_BEFORE if names_something else Role.CANCEL)
        else:
            kept.append(token)
    return kept


def _sense(token: Token, before: list[Token], after: list[Token]) -> Role:
    last = before[-1] if before else None
    previous = next((it for it in reversed(before) if it.role not in PARTICLES), None)
    following = next((it for it in after if it.role not in PARTICLES), None)
    next_role = following.role if following else None
    if token.role in _MAY_DESCRIBE and _describes_a_thing(token, after):
        return Role.UNKNOWN
    match token.role:
        case Role.NOT if next_role in roles("large small recent old long short"):
            return Role.UNKNOWABLE
        case Role.CANCEL if token.text == "그만" and next_role is Role.PREPAY:
            return Role.FILLER  # 그만 갚아 버리자
        case Role.NO if last and last.role is Role.TOPIC and previous and previous.role in _CONDITIONS | {Role.THING}:
            return Role.CANCEL  # 헬스장은 아니야
        case Role.PARTICLE if token.text in ("을", "를") and _swaps(after):
            return Role.INSTEAD
        case Role.ANEW if token.text in ("swap", "replace") and next_role is not Role.THAT:
            return Role.INSTEAD_BEFORE
        case Role.FILLER if token.text in ("for", "with") and any(it.text in ("swap", "replace") for it in before):
            return Role.STOP
        case Role.FUTURE | Role.PERIOD if token.text.startswith(("next", "tomorrow")) and "i'll" in [
            it.text for it in before
        ]:
            return Role.CANCEL
        case Role.NOT if after and after[0].glued and after[0].role is Role.TO_AND:
            return Role.UNKNOWN
        case Role.ADD_BEFORE if (
            not token.text.isascii()
            and previous
            and previous.role in _CONDITIONS | {Role.THING}
            and next_role not in _CONDITIONS
        ):
            return Role.FILLER if next_role in (Role.EXCLUDE, Role.CANCEL) else Role.ADD  # 2번 또 지워
        case Role.PREPAY | Role.PAY if _PAST.search(token.word):
            return Role.SPEND
        case Role.PAY if token.text == "내" and next_role in (
            Role.FILLER,
            Role.NAME,
            Role.BANKING,
            Role.UNKNOWN,
            Role.INSTALMENT,
        ):
            return Role.FILLER  # my
        case Role.WAIT | Role.FILLER if (
            token.text.startswith(("잠", "죄송", "미안", "sorry"))
            and next_role is Role.NAME
            and any(it.role is Role.NAME for it in before)
        ):
            return Role.NO  # 올영, 아 잠깐 다이소
        case Role.QUANTITY if token.value.kind is Kind.NUMBER and token.text.endswith("일"):
            return Role.UNKNOWABLE  # 십일 is a day in words, not a place in the list
        case Role.CANCEL if token.text.startswith("치워") and any(it.role in _CONDITIONS for it in before):
            return Role.PREPAY
        case Role.NOT_AFTER:
            return Role.ACTION
        case Role.UNKNOWN:
            return _unknown(token, before, after)
        case Role.PERSON if after and after[0].role is Role.NAME and not after[0].value.merchant:
            return Role.FILLER  # 아들 학원비
        case Role.TO_AND if not last or last.role in (Role.PERSON, Role.FILLER) or next_role is Role.SPEND:
            return Role.PARTICLE
        case Role.TO_ONLY | Role.TO_ALSO if last and last.role in (Role.FILLER, Role.INCOME, Role.FEE, Role.CANCEL):
            return Role.PARTICLE
        case Role.NAME if token.text == "약" and next_role is Role.QUANTITY:
            return Role.ROUGHLY
        case Role.SPEND if token.text == "한" and not token.glued and next_role is Role.QUANTITY:
            return Role.ROUGHLY
        case Role.FUTURE | Role.INCOME | Role.PERIOD if _puts_off(token, following):
            return Role.CANCEL
        case Role.QUANTITY if token.text == "한 건" and last and last.text in ("로", "으로"):
            return Role.SPEND  # 할부로 한 건
        case Role.THAT if token.text.isascii() and any(it.role in _CONDITIONS | {Role.ALL} for it in (*before, *after)):
            return token.role if next_role is Role.AND else Role.FILLER
        case Role.PERIOD if token.text in ("주말", "weekend") and not (last and last.text == "the"):
            return Role.WEEKENDS
        case Role.QUANTITY if token.text == "first" and not (last and last.text in ("the", "my", "just", "only")):
            return token.role if next_role in (Role.THING, Role.QUANTITY, Role.AND) else Role.FILLER
        case Role.QUANTITY if token.text.replace(" ", "") == "한번":
            return Role.FILLER
        case Role.QUANTITY if token.value.kind is Kind.MULTIPLE:
            return Role.SOME
        case Role.BUT if token.text == "but" and any(it.role is Role.ALL for it in before) and next_role is not None:
            return Role.BUT if next_role.endswith("before") else Role.EXCLUDE_BEFORE
        case Role.NO if token.text == "no" and last and next_role in _CONDITIONS:
            return Role.EXCLUDE_BEFORE
        case Role.CANCEL if token.text.isascii() and any(it.role in _CONDITIONS for it in after[:3]):
            return Role.BUT if next_role is Role.AND else Role.EXCLUDE_BEFORE  # cancel the Coupang one
        case Role.FILLER if token.text == "off" and any(it.text == "take" for it in before):
            return Role.EXCLUDE
        case role if role in _AFTER_A_NUMBER and not (previous and previous.role in (Role.QUANTITY, Role.ROUGHLY)):
            return _WITHOUT_A_NUMBER.get(token.text.replace(" ", ""), role)
    return token.role


def _describes_a_thing(token: Token, after: list[Token]) -> bool:
    """할인 받은 거, 맛없었던 거: whatever else the word means, here it is a condition."""
    rest = [it for it in after if it.role not in (Role.PARTICLE, Role.SPEND)]
    adnominal = len(rest) < len(after) or unicodedata.normalize("NFD", token.text)[-1] == _FINAL_NIEUN
    return adnominal and bool(rest) and rest[0].role is Role.THING and not rest[0].text.isascii()


def _swaps(after: list[Token]) -> bool:
    """헬스장을 교보문고로 바꿔 줘."""
    return any(it.role is Role.NAME for it in after) and any(
        it.role is Role.ANEW and it.text[0] in "바변교" for it in after
    )


def _puts_off(token: Token, following: Token | None) -> bool:
    """내일 낼게 is for the customer to do later, unlike 내일 내 줘, which cannot be done."""
    later = token.role is Role.FUTURE or token.text in ("내일", "월급날")
    return (
        later
        and following is not None
        and following.role in VERBS
        and following.text.startswith(("낼", "할", "갚을", "결제할"))
    )


def _outside_the_phrase(last: Token | None, after: list[Token]) -> bool:
    """Korean puts what describes a thing before it, so an unknown word with no thing after it describes none."""
    if last is None or last.role is Role.NAME or last.role in (Role.AND, Role.TO_AND):
        return False
    clause = takewhile(lambda it: it.role is not Role.STOP, after)
    return not any(it.role in _HEADS for it in clause)


def _unknown(token: Token, before: list[Token], after: list[Token]) -> Role:
    last = before[-1] if before else None
    if not any(letter.isalnum() and not "ㄱ" <= letter <= "ㅣ" for letter in token.text):
        return Role.FILLER
    if token.glued and last and last.role in VERBS | roles("spend cancel exclude add wait yes greeting"):
        return Role.FILLER  # the rest of an ending
    if after and after[0].role in roles("exclude keep to_only") and not REASON.search(token.word):
        return Role.UNKNOWN
    acted = any(it.role in VERBS | roles("thing exclude to_only all") for it in before)
    if acted and not token.text.isascii() and not token.glued and _outside_the_phrase(last, after):
        return Role.ACTION
    joined = next((it for it in after if it.glued and it.role not in (Role.PARTICLE, Role.TOPIC)), None)
    if after and after[0].glued and joined and joined.role in (Role.PAY, Role.DO) and joined.text[0] in "하해할합":
        return Role.ACTION
    is_noun = bool(after) and after[0].glued and after[0].role in (Role.TO_AND, Role.THING, Role.EXCLUDE, Role.NAME)
    if is_noun and after[0].text in ("하고", "하구") and len(after) > 1 and after[1].role is Role.DO:
        return Role.ACTION  # 가입하고 싶어
    return Role.ACTION if is_predicate(token) and not (is_noun and len(after[0].text) > 1) else Role.UNKNOWN
