"""What came in and went out: by month, by category, or at one merchant, down to the transactions."""

import re
from collections.abc import Callable, Sequence
from datetime import date

from gotgan.base.figures import Figure, Phrasebook, Sentence, Source, Unit
from gotgan.base.messages import Text
from gotgan.chat.own_data.model import FLOWS, Lookup
from gotgan.chat.wording import head, lines, listed, prose, quoted
from gotgan.household.ledger import SPENDING, UNPRICED, Transaction
from gotgan.household.model import Household, MonthFlow
from gotgan.household.observed import observe
from gotgan.importers.cells import squeezed
from gotgan.importers.sorting.spending import DAYS_A_MONTH, category_named, category_of, spending_of

_say = Phrasebook(__file__)

SUBJECTS = (*FLOWS, "spent_on", "categories", "recurring")

_MOST_LINES = 8
_LARGEST_SHOWN = 3
_COST_OF = re.compile("(?<=.)(요금|비용|[비값료])$")


def answer(lookup: Lookup, household: Household, ledger: Callable[[], Sequence[Transaction]]) -> Sentence:
    if (why_not := observe(household).why_unknown) and lookup.subject in FLOWS:
        return _say("flows_unknown", why=quoted("problem", why_not, Source.computed("validation")))
    is_whole_months = lookup.first is None or (lookup.first.day == 1 or lookup.first == date.min)
    if lookup.subject in FLOWS and is_whole_months:
        return _flow(lookup, household)
    if not (rows := ledger()):
        return lines(
            _say("no_transactions"),
            _flow(lookup.model_copy(update={"subject": "spending"}), household) if is_whole_months else None,
        )
    if lookup.subject == "recurring":
        return _recurring(household, rows)
    within = [it for it in rows if (lookup.first or date.min) <= it.day <= (lookup.last or date.max)]
    return _categories(within) if lookup.subject == "categories" else _spent_on(lookup, within)


def _of_month(flow: MonthFlow, field: str) -> int | None:
    if field == "surplus":
        return None if flow.income is None else flow.income - flow.spending
    value: int | None = getattr(flow, field)
    return value


def _flow(lookup: Lookup, household: Household) -> Sentence:
    field, what = lookup.subject, _say.text(f"field.{lookup.subject}")
    if lookup.first and lookup.last:
        first, last = lookup.first.isoformat()[:7], lookup.last.isoformat()[:7]
        months = [it for it in enumerate(household.cashflow or ()) if first <= it[1].month <= last]
    else:
        months = sorted(observe(household).months, key=lambda it: it[1].month)[-(lookup.latest or 0) :]
    known = {place: (flow, value) for place, flow in months if (value := _of_month(flow, field)) is not None}
    planned = household.plan.monthly_saving if field == "saving" and not lookup.first else None
    plan = (
        _say("planned_saving", value=Figure.of("monthly_saving", planned, Unit.WON_PER_MONTH, Source.row("plan")))
        if planned is not None
        else None
    )
    if not known:
        return prose(_say("no_such_month" if lookup.first else "not_on_file", what=what), plan, _covered(household))
    each = [
        _say(
            "month" if flow.complete else "part_month",
            month=_month(flow, place),
            value=Figure.of(field, value, Unit.WON, Source.row("cashflow", place)),
            what=what,
        )
        for place, (flow, value) in sorted(
            known.items(), key=lambda it: (it[1][1] * (lookup.ranked - 2 * lookup.lowest), it[1][0].month), reverse=True
        )
    ]
    parts = ("income", "spending") if field == "surplus" else ()
    behind: list[Sentence | None] = [head(_flow(lookup.model_copy(update={"subject": it}), household)) for it in parts]
    if any(getattr(flow, f"estimated_{it}", None) for flow, _ in known.values() for it in parts or [field]):
        behind.append(_say("unpriced"))
    if len(each) == 1 and lookup.first:
        return lines(each[0], *behind)
    total, source = sum(value for _, value in known.values()), Source.row("cashflow", *known)
    figures = {
        "count": Figure.of("months", len(known), Unit.MONTHS, source),
        "total": Figure.of(f"total_{field}", total, Unit.WON, Source.computed("sum", source)),
        "mean": Figure.of(f"mean_{field}", total / len(known), Unit.WON_PER_MONTH, Source.computed("mean", source)),
    }
    yearly = Figure.of(f"yearly_{field}", total / len(known) * 12, Unit.WON_PER_YEAR, Source.computed("yearly", source))
    values = [value for _, value in known.values()]
    gap = Figure.of("gap", max(values) - min(values), Unit.WON, Source.computed("difference", source))
    return lines(
        prose(_say("months_total" if lookup.first else "months_mean", what=what, **figures), plan),
        _say("over_a_year", value=yearly) if lookup.yearly and not lookup.first else None,
        _say("gap", value=gap) if len(values) == 2 and lookup.first else None,
        *behind,
        _say("smallest_first" if lookup.lowest else "largest_first", label=what) if lookup.ranked else None,
        listed(each[:_MOST_LINES]),
    )


def _month(flow: MonthFlow, place: int) -> Figure:
    return Figure.of("month", f"{flow.month}-01", Unit.MONTH, Source.row("cashflow", place))


def _covered(household: Household) -> Sentence | None:
    months = sorted(enumerate(household.cashflow or ()), key=lambda it: it[1].month)
    return (
        _say("covered", first=_month(months[0][1], months[0][0]), last=_month(months[-1][1], months[-1][0]))
        if months
        else None
    )


def _source(rows: Sequence[Transaction]) -> Source:
    """The files, and for a few rows their lines."""
    places = (
        [f"{it.file}:{it.row}" for it in rows]
        if len(rows) <= _MOST_LINES
        else list(dict.fromkeys(it.file for it in rows))
    )
    return Source.computed("transactions", method=Text.verbatim(", ".join(places)))


def _total(name: str, rows: Sequence[Transaction]) -> Figure:
    return Figure.of(name, -sum(it.amount for it in rows), Unit.WON_EXACT, _source(rows))


def _span(rows: Sequence[Transaction]) -> dict[str, Figure]:
    days = [it.day for it in rows]
    return {
        "first": Figure.of("first_day", min(days), Unit.DATE, _source(rows)),
        "last": Figure.of("last_day", max(days), Unit.DATE, _source(rows)),
    }


def _spent_on(lookup: Lookup, rows: Sequence[Transaction]) -> Sentence:
    if lookup.subject not in ("spent_on", "spending", "medical"):
        return _say("by_month_only")
    words = lookup.words or ("의료비" if lookup.subject == "medical" else "")
    spent, category = [it for it in rows if it.counts_as in SPENDING], category_named(words) if words else None
    name, days = _COST_OF.sub("", words) if category else words, [it.day for it in rows]
    months = round((max(days) - min(days)).days / DAYS_A_MONTH) if days else 0
    named = [it for it in spent if squeezed(name) in squeezed(it.description)]
    what = quoted("what", words or _say.text("field.spending"), Source.stated("message"))
    if category is None:
        return _listing(what, named, months)
    label = quoted("what", category.label, Source.stated("message"))
    whole = [it for it in spent if category_of(it) is category]
    if category.is_all_meant_by(name):
        return _listing(label, whole, months)
    # 가스값 is a part of its category, and only a merchant's name can tell which part.
    if not named:
        return lines(_say("not_told_apart", what=what), _listing(label, whole, months) if whole else None)
    return lines(
        _listing(what, named, months),
        _say("by_name_only", what=label, value=_total("category", whole)) if len(whole) > len(named) else None,
    )


def _listing(what: Figure, found: Sequence[Transaction], months: int) -> Sentence:
    if not found:
        return _say("nothing_spent", what=what)
    largest = (
        _say(
            "transaction",
            day=Figure.of("day", it.day, Unit.DATE, _source([it])),
            name=quoted("row", it.description, _source([it])),
            value=_total("amount", [it]),
            place=quoted("place", f"{it.file}:{it.row}", _source([it])),
        )
        for it in sorted(found, key=lambda it: it.amount)[:_LARGEST_SHOWN]
    )
    count = Figure.of("count", len(found), Unit.COUNT, _source(found))
    total = _total("spent", found)
    mean = Figure.of("mean", int(total.value) / max(months, 1), Unit.WON_PER_MONTH, total.source)
    summary = _say("spent_on", what=what, value=total, count=count, **_span(found))
    return lines(
        prose(summary, _say("a_month", mean=mean) if months > 1 else None, _say("the_largest")),
        listed(largest),
        _unpriced(found),
    )


def _unpriced(rows: Sequence[Transaction]) -> Sentence | None:
    return _say("unpriced") if any(it.priced_by in UNPRICED for it in rows) else None


def _categories(rows: Sequence[Transaction]) -> Sentence:
    groups: dict[Text, list[Transaction]] = {}
    for row in rows:
        if category := category_of(row):
            groups.setdefault(category.label, []).append(row)
    if not groups:
        return _say("nothing_spent", what=_say.text("field.spending"))
    spent = [it for group in groups.values() for it in group]
    ranked = sorted(groups.items(), key=lambda it: sum(row.amount for row in it[1]))[:_MOST_LINES]
    shares = (_say("row", name=name, details=_total("category", group)) for name, group in ranked)
    return lines(_say("categories", value=_total("spent", spent), **_span(spent)), listed(shares), _unpriced(spent))


def _recurring(household: Household, rows: Sequence[Transaction]) -> Sentence:
    if not (charges := spending_of(household, rows).recurring):
        return _say("nothing_recurs")
    every = [row for it in charges for row in it.rows]
    yearly = Figure.of("yearly", sum(it.yearly for it in charges), Unit.WON_PER_YEAR, _source(every))
    told = (
        _say(
            "charge" if it.every_months > 1 else "monthly_charge",
            name=quoted("row", it.name, _source(it.rows)),
            value=Figure.of("charge", it.amount, Unit.WON_EXACT, _source(it.rows)),
            **(
                {"every": Figure.of("every", it.every_months, Unit.MONTHS, _source(it.rows))}
                if it.every_months > 1
                else {}
            ),
        )
        for it in charges[:_MOST_LINES]
    )
    return lines(
        _say("recurring", count=Figure.of("count", len(charges), Unit.COUNT, _source(every)), yearly=yearly),
        listed(told),
    )
