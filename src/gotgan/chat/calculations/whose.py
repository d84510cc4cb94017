"""Whom a calculation is about. The household's facts are lent to nobody else."""

from gotgan.base.precomputed import regex
from gotgan.chat.rules.words import Reading
from gotgan.household.model import Role

PEOPLE = frozenset({"spouse", "child", "parent", "sibling", "acquaintance", "in_law", "grandchild"})
SOMEBODY = regex(
    r"(?<!교)직원|종업원|알바생|[인는한] (?:사람|분)(?![이은] ?(?:\d|[예일쉰여]))|누군가|어떤 (?:사람|분)|그분"
    r"|\b(?:someone|somebody|(?:my|an|our) (?:employee|worker)|a (?:widow(?:er)?|man|woman|person|couple))\b"
)
_IS_NOT_MEANT = regex(  # one who only passed it on, or who is given the thing
    r"[가-힣]{0,2}[이가은는도]? ?(?:그러[는던더길]|말로는|말이|물어보|알아보|하래|하라[고는])| (?:says|said|told|asks)"
    r"|(?:한테|에게) ?(?:증여|물려|넘[기겨]|팔|주[면려고])"
)
_MINE = regex(
    r"(?<![가-힣])[제내] ?(?:국민 ?연금|연금|월급|연봉|퇴직금|실업 ?급여|집|아파트)"
    r"|\bmy (?:own )?(?:pension|salary|severance)"
)


def subject(reading: Reading, parties: str) -> Role | None:
    """None for someone outside the household. `parties` may be named without the question being about them."""
    text = reading.text
    since = max((it.start() for it in _MINE.finditer(text)), default=0)
    named = {
        it.meaning
        for it in reading.known
        if it.meaning in PEOPLE and it.start >= since and not _IS_NOT_MEANT.match(text, it.start + len(it.typed))
    } - set(parties.split())
    if named - {"spouse"} or SOMEBODY.search(text, since):
        return None
    return Role.SPOUSE if named else Role.SELF
