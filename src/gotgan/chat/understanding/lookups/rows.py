"""Which of the household's rows a question names. Every word that names one has a row in the answer."""

from gotgan.chat.own_data.model import Lookup
from gotgan.chat.understanding.baseline import Baseline, letters_named
from gotgan.chat.understanding.lexicon import lexicon
from gotgan.chat.understanding.phrases import Phrase
from gotgan.chat.understanding.tokens import Token
from gotgan.language import Kind

_GENERAL = (
    "계좌",
    "금융자산",
    "금융 자산",
    "account",
    "accounts",
    "보험",
    "insurance",
    "policy",
    "policies",
    "부동산",
    "property",
)


def rows_named(section: str, tokens: list[Token], tags: tuple[str, ...], baseline: Baseline) -> tuple[int, ...] | None:
    """Empty where the household has no such row. None where the words are rather about another section."""
    rows = getattr(baseline.household, section) or ()
    words = [it for it in tokens if it.has(*tags) and not it.has("premium", "price")]
    specific = [it for it in words if it.text not in _GENERAL and not lexicon().find("signs", "any_loan", it.text)]
    is_of_all = any(it.has("all", "both", "total") or it.is_numeral or it.text.startswith("합") for it in tokens)
    if is_of_all and [it.text for it in specific] == ["통장"]:
        specific = []
    if section == "properties" and is_of_all and [it.text for it in specific] == ["집"]:
        return tuple(place for place, it in enumerate(rows) if it.kind == "home" or it.type == "housing")
    is_on_the_home = section == "loans" and not specific and any(it.has("dwelling") for it in tokens)
    if is_on_the_home and (secured := baseline.rows_of_kind(section, ["주담대"])):
        return tuple(secured)
    if section == "loans":
        specific += [it for it in tokens if it.has("estate", "owned") and it not in specific]
    if not specific or any(it.has("remove") or it.clause.ending == "withdrawn" for it in tokens):  # all but one
        is_the_home = section == "properties" and not words and not is_of_all
        is_the_home &= any(it.text.startswith(("집", "hous", "home")) for it in tokens)
        return tuple(place for place, it in enumerate(rows) if not is_the_home or it.kind == "home")
    is_a_list = any(it.marked("with", "compared") for it in specific)
    is_a_list |= any(it.has("all") or it.text.startswith("합") or it.text in ("and", "or") for it in tokens)
    groups = _names_in(specific, tokens) if is_a_list else [specific]
    named = [_called(section, [it.text for it in group], baseline) for group in groups]
    found = set[int]().union(*named) if all(named) else set()  # a sum of two is not the one that is on file
    if not found and all(it.has("held", "owed", "owned") for it in specific):
        return None
    return tuple(sorted(found))


def _names_in(words: list[Token], tokens: list[Token]) -> list[list[Token]]:
    """신협 예금하고 | 농협 통장"""
    groups = [[words[0]]]
    for word in words[1:]:
        last = groups[-1][-1]
        if (
            word.span.start - last.span.end <= 1
            and not last.marked("with", "compared", "subject")
            and tokens.index(word) == tokens.index(last) + 1
        ):
            groups[-1].append(word)
        else:
            groups.append([word])
    return groups


def _called(section: str, words: list[str], baseline: Baseline) -> set[int]:
    """The rows that the words name together, and those of any word that this leaves over."""
    rows = getattr(baseline.household, section) or ()
    if section == "insurance":
        if covering := [it for word in words if _is_a_cover(word) for it in baseline.rows_of_kind(section, [word])]:
            return {*covering}
        words = [it.replace("보험", "").strip().replace("실비", "실손") or it for it in words]
        words = [f"{it}보험" if len(it) == 1 else it for it in words]
    found = set(baseline.rows_called(section, words))
    for word in words:
        of_its_kind = baseline.rows_of_kind(section, [word])
        if len(words) == 1 and lexicon().find("signs", "a_kind_of_row", word):
            found |= {*of_its_kind}  # 정기예금 is every one of them, whichever has that in its name
        elif not any(it in of_its_kind or letters_named(rows[it].name, [word]) for it in found):
            # 천안 집 is one name.
            is_its_name = section != "properties" or any(letters_named(it.name, [word]) > 1 for it in rows)
            found |= {*baseline.rows_called(section, [word])} if is_its_name else set()
    return found


def _is_a_cover(word: str) -> bool:
    """암보험 is any policy that covers cancer, whatever its name."""
    return bool(lexicon().find("signs", "a_cover", word))


def counted_in(tokens: list[Token]) -> int | None:
    """How many rows the question says that there are: 예금 두 개."""
    counts = [it.quantity for it in tokens if it.quantity and it.quantity.kind is Kind.COUNT]
    return int(counts[0].value) if len(counts) == 1 else None


def lease_named(phrase: Phrase, baseline: Baseline) -> Lookup:
    rows = baseline.household.properties or ()
    named = baseline.rows_called("properties", [it.text for it in phrase.tokens if it.has("estate", "owned")])
    let = [
        place
        for place, it in enumerate(rows)
        if (it.monthly_rent_income or it.tenant_deposit) and (place in named or not named)
    ]
    if let and (named or phrase.has("tenant", "receive", "comes_out") or not baseline.rents_its_home):
        return Lookup(
            subject="properties",
            rows=tuple(let),
            field="monthly_rent_income" if phrase.has("rent") else "tenant_deposit",
        )
    return Lookup(subject="lease", field="monthly" if phrase.has("rent") else None)
