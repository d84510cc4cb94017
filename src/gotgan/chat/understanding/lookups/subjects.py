"""What a question about the household's data is of: rows, a total, or one fact."""

from gotgan.chat.own_data.model import Lookup
from gotgan.chat.understanding.baseline import Baseline
from gotgan.chat.understanding.lexicon import lexicon
from gotgan.chat.understanding.lookups.accounting import is_a_noun
from gotgan.chat.understanding.lookups.rows import lease_named, rows_named
from gotgan.chat.understanding.phrases import Phrase
from gotgan.chat.understanding.tokens import Message, Token
from gotgan.chat.understanding.topics import planned_in

_FACTS = (  # the first whose tags are all there
    ("severance", {"severance"}),
    ("other_pensions", {"other_pension"}),
    ("national_pension", {"pension"}),
    ("income", {"net"}),
    ("pay", {"pay"}),
    ("income", {"income"}),
    ("income", {"earn"}),
    ("saving", {"saving"}),
    ("saving", {"save"}),
    ("spending", {"living"}),
    ("spending", {"spend"}),
    ("spending", {"goes_out"}),
    ("plan", {"retire"}),
    ("plan", {"return"}),
    ("plan", {"inflation"}),
)


def subject_of(message: Message, tokens: list[Token], baseline: Baseline, is_likely: bool) -> Lookup | None:
    text = message.clauses_around(tokens)
    phrase, field = Phrase(tokens), lexicon().first("attribute", text)
    total = lexicon().first("total", text)
    names_a_row = phrase.has("owned", "held", "estate", "stocks", "pension_account") or field == "share"
    names_a_row &= not (total == "financial" and message.sign("leaves_out"))
    if field == "share" and total in ("financial", "net_worth"):
        return None  # a share is of all the assets
    if _asks_for_equity(message, phrase) and not total:
        places = [it for it in tokens if it.has("dwelling", "estate", "owned", "price")]
        rows = rows_named("properties", places, ("dwelling", "estate", "owned"), baseline)
        return Lookup(subject="properties", rows=rows, field="equity") if rows else None
    if (phrase.has("saving", "save") or "저축한" in text) and message.sign("lately") and not names_a_row:
        return Lookup(subject="saving")
    is_of_a_row = total == "surplus" and phrase.has("loan", "owed", "account", "held") and not phrase.has("monthly")
    if total and not is_of_a_row and (total not in ("assets", "financial", "events") or not names_a_row):
        return Lookup(subject=total)
    if lexicon().find("signs", "came_in", text) and not any(map(is_a_noun, tokens)):
        return Lookup(subject="income")
    if phrase.has("earn", "income", "receive") and phrase.has("spend", "living") and not phrase.has("pension"):
        return Lookup(subject="surplus")  # which gives both
    is_paid = field == "interest" and message.sign("spent") and not phrase.has("account", "held")
    if (is_paid or (field == "monthly" and phrase.has("repay"))) and not phrase.has("loan", "owed"):
        return Lookup(subject="loans", rows=tuple(range(len(baseline.household.loans or ()))), field=field)
    if planned_in(phrase, baseline) and not names_a_row:
        return Lookup(subject="events")
    if phrase.has("rent", "deposit", "jeonse") and not phrase.has("loan", "owed"):
        return lease_named(phrase, baseline)
    listed = []
    for section, tags in (
        ("loans", ("loan", "owed")),
        ("insurance", ("insurance", "premium")),
        ("accounts", ("account", "stocks", "held")),
        ("properties", ("dwelling", "estate", "owned", "price")),
    ):
        is_named = phrase.has(*tags) or (field == "interest" and any(it.has(*tags) for it in tokens))
        if is_named and (found := rows_named(section, tokens, tags, baseline)) is not None:
            is_only_a_place = (
                section == "properties" and not field and phrase.has(*(tag for _, needs in _FACTS for tag in needs))
            )
            if not is_only_a_place and not (section == "insurance" and phrase.has("pension")):
                listed.append(Lookup(subject=section, rows=found, field=field))
    if listed:
        is_a_list = any(it.marked("with") or it.has("both") or it.text == "and" for it in tokens)
        return listed[0].model_copy(update={"also": tuple(it for it in listed[1:] if is_a_list and it.rows)})
    fact = next((name for name, needs in _FACTS if needs <= phrase.tags), None)
    fact = "severance" if field == "service_years" else fact
    is_a_date = fact in ("plan", "national_pension") and (phrase.has("self", "spouse", "we") or not message.unknown)
    if not (
        is_likely or message.sign("amount") or (message.sign("on_file") and not message.sign("inquires")) or is_a_date
    ):
        return None
    of_the_fact = {tag for _, needs in _FACTS for tag in needs} | {
        "receive",
        "comes_out",
        "pay_out",
        "live",
        "claim",
        "put",
        "work",
    }
    if fact in ("spending", "income") and any(it.is_content and not it.has(*of_the_fact) for it in tokens):
        return None
    if fact == "other_pensions" and not _is_on_file(tokens, baseline):
        return None
    if fact == "spending" and (phrase.has("on_retiring") or message.sign("subject")):
        fact = "plan"
    return (
        Lookup(subject=fact, words=" ".join(it.text for it in tokens if it.has("other_pension")) or None)
        if fact
        else None
    )


def _asks_for_equity(message: Message, phrase: Phrase) -> bool:
    is_net = message.sign("equity") or (message.sign("leaves_out") and phrase.has("loan", "owed", "deposit"))
    return bool(is_net) and phrase.has("dwelling", "estate", "owned", "price") and not phrase.has("account", "tax")


def _is_on_file(tokens: list[Token], baseline: Baseline) -> bool:
    """Where the household has no such pension at all, the answer says so."""
    has_any = any(it.other_pensions for it in baseline.household.members or ())
    return not has_any or all(baseline.has_pension(it.text) for it in tokens if it.has("other_pension"))
