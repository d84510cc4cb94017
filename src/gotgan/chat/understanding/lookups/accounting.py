"""Whether a lookup answers all that was asked: one that leaves a noun over is about something else."""

import re
from collections.abc import Iterable
from copy import copy
from itertools import pairwise

from gotgan.chat.own_data.answers import holds
from gotgan.chat.own_data.model import FLOWS, Lookup
from gotgan.chat.understanding.baseline import ROW_TAGS, Baseline
from gotgan.chat.understanding.lexicon import lexicon
from gotgan.chat.understanding.lookups.rows import counted_in
from gotgan.chat.understanding.tokens import Message, Token

PARTICLE = re.compile("(?<=..)(에서는|에서|에는|으로|에다|한테|[로에은는이가을를꺼])$|(?<=.)에$")

_ROWS = {
    "accounts": "account stocks held saving invest interest earn",
    "loans": "loan owed repay interest",
    "insurance": "insurance premium held",
    "properties": "dwelling estate owned price rent deposit jeonse let earn",
}
_HOLDINGS = "account stocks held saving loan owed insurance dwelling estate owned price deposit jeonse"
_FLOWS = "income pay earn living saving"
_PENSIONS = "pension other_pension back_payment"
# The nouns that each subject's answer speaks of.
_NOUNS = {
    **_ROWS,
    **dict.fromkeys(("net_worth", "assets", "financial", "debts"), _HOLDINGS),
    **dict.fromkeys(("national_pension", "other_pensions"), _PENSIONS),
    **dict.fromkeys(("income", "pay"), "income pay earn"),
    **dict.fromkeys(("spending", "categories"), "living"),
    "maturities": "account held loan owed",
    "lease": "rent deposit jeonse dwelling owned",
    "surplus": f"{_FLOWS} pension",
    "saving": "saving",
    "medical": "expense living",
    "severance": "severance",
    "plan": "living saving return inflation",
}
_MEASURED = {  # and each measure of the diagnosis
    **dict.fromkeys(("peers", "score"), f"{_HOLDINGS} {_FLOWS}"),
    "liquidity": "account held living saving",
    "debt": "loan owed repay interest income pay",
    "cashflow": _FLOWS,
    "insurance": "insurance held",
}
_COMPARED = (*FLOWS, "pay", "national_pension", "other_pensions", "categories", "maturities", "net_worth")
_UNDATED = ("lease", "pay", "net_worth", "assets", "financial", "debts", "categories")
_OF_NO_RECORD = "return inflation tax health allowance benefit buyout basic_pension home_pension care expense invest"
_EVERY_NOUN = frozenset(" ".join((*_NOUNS.values(), _OF_NO_RECORD)).split())
# A loan goes by the name of what it bought, and an account by that of its place.
_QUALIFIERS = {"loans": "dwelling estate owned jeonse expense held", "accounts": "owned", "insurance": "care expense"}


def is_a_noun(word: Token) -> bool:
    return word.has(*_EVERY_NOUN)


def names_a_subject(word: Token) -> bool:
    return is_a_noun(word) or word.has("spend")


def named_by_rows(words: Iterable[Token], baseline: Baseline) -> list[Token]:
    """공제회 is a part of the name 경찰공제회, and 학자금 may be a loan's: the household's own meaning comes first."""
    return [_as_a_row(it, baseline) if it.has("unknown", "other_pension", "schooling") else it for it in words]


def _as_a_row(word: Token, baseline: Baseline) -> Token:
    stem = PARTICLE.sub("", word.text).replace(" ", "")
    for section in _ROWS if len(stem) > 1 and not baseline.has_pension(stem) else ():
        if any(stem in it.name.lower().replace(" ", "") for it in getattr(baseline.household, section) or ()):
            named = copy(word)
            named.text, named.tags = stem, frozenset({ROW_TAGS[section]})
            return named
    return word


def answers_all(found: Lookup, words: list[Token]) -> bool:
    """`words` are those of the question, less the ones that named a field or a total."""
    if found.subject not in _NOUNS:
        return True
    if found.field == "equity":
        words = [it for it in words if not it.has("loan", "owed")]
    if found.subject in _ROWS and found.field and not holds(found.subject, found.field):
        return False
    is_plain = found.subject in _ROWS and any(it.has("owned", "owed", "held") for it in words) and not found.also
    is_plain &= not any(
        one.has("unknown") != other.has("unknown") and (is_a_noun(one) or is_a_noun(other))
        for one, other in pairwise(words)
    )
    if is_plain and len(found.rows) == 1 and sum(it.has("unknown") for it in words) == 1:
        words = [it for it in words if not it.has("unknown")]  # it is no part of a name, and all of the row is shown
    spoken_of = [tag for it in (found, *found.also) for tag in _NOUNS[it.subject].split()]
    last_used = max((place for place, it in enumerate(words) if it.has(*spoken_of)), default=-1)
    qualifiers = _QUALIFIERS.get(found.subject, "").split()
    return not any(
        not lexicon().find("signs", "idle_in_a_lookup", it.text)
        if it.has("unknown")
        else is_a_noun(it)
        and not it.has(*spoken_of)
        and not (it.has(*qualifiers) and _qualifies(words, place, last_used))
        for place, it in enumerate(words)
    )


def does_what_is_asked(found: Lookup, words: list[Token], text: str) -> bool:
    """A date for a "when", a share for a "what part", and things alike for a "which is more"."""

    def asks(sign: str) -> bool:
        return bool(lexicon().find("signs", sign, text))

    is_of_rows, count = found.subject in _ROWS, counted_in(words)
    compares = asks("which_is_more") or asks("difference")
    can_compare = found.subject in _COMPARED or (is_of_rows and len(found.rows) > 1 and not found.also)
    is_a_rate = found.field in ("rate", "share") or found.subject == "plan"
    return not (
        (compares and not can_compare)
        or (asks("which_date") and found.subject in _UNDATED)
        or (asks("which_date") and found.subject in FLOWS and not (asks("most") or asks("least")))
        or (asks("what_percent") and not is_a_rate)
        or (asks("enough") and is_of_rows)
        or (asks("part_of") and found.field != "share")
        or (is_of_rows and not found.also and count and count > len(found.rows) > 0)
    )


def fits_the_diagnosis(subject: str, words: list[Token]) -> bool:
    """보험료가 수입의 몇 프로 is not the saving rate."""
    return not any(is_a_noun(it) and not it.has(*_MEASURED[subject].split()) for it in words)


def _qualifies(words: list[Token], place: int, last_used: int) -> bool:
    """In 집에서 대출 빼면, the home is no part of the loan's name."""
    is_set_against = words[place].marked("origin", "with") or any(it.has("remove") for it in words)
    is_in_its_name = place < last_used and words[place].clause is words[last_used].clause
    return not is_set_against and (is_in_its_name or words[place].text.isascii())


def less_what_is_left_out(found: Lookup, at: int, message: Message, baseline: Baseline) -> Lookup | None:
    """`at` is where a 빼고 or an "excluding" stands. None where the answer would count what it names all the same."""
    nouns = [it for it in named_by_rows(message.tokens, baseline) if is_a_noun(it) and not it.has("tax")]
    left_out = [it for it in nouns if (it.span.start < at) == message.korean]
    is_owed = any(it.has("loan", "owed", "deposit") for it in left_out[-1:] + left_out[:1])
    if not left_out or (found.subject == "net_worth" and is_owed and message.text.count("빼") < 2):
        return found
    names, kept = [it.text for it in left_out], [it.text for it in nouns if it not in left_out]
    is_property = all(it.has(*_ROWS["properties"].split()) for it in left_out)
    if found.subject in ("assets", "financial") and is_property:
        is_all = found.subject == "financial" or len(baseline.household.properties or ()) == 1
        return Lookup(subject="financial") if is_all or names == ["부동산"] else None
    if found.subject == "properties" and not kept:  # 집 말고 돈으로 가진 것
        return Lookup(subject="financial") if message.sign("money") else None
    if found.subject not in _ROWS or not all(it.has(*_ROWS[found.subject].split()) for it in left_out):
        return None
    dropped = baseline.rows_called(found.subject, names)
    rest = tuple(it for it in baseline.rows_called(found.subject, kept) or found.rows if it not in dropped)
    is_a_row = not any(it.has("deposit", "rent", "interest") for it in left_out)
    return found.model_copy(update={"rows": rest}) if dropped and rest and is_a_row else None
