"""A lookup in words. Each figure cites its rows, and what is unknown is called unknown."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from gotgan.base.figures import Figure, Phrasebook, Sentence, Source, Unit
from gotgan.chat.own_data import spending
from gotgan.chat.own_data.model import Lookup
from gotgan.chat.wording import lines, listed, prose, quoted
from gotgan.household.balance import balance_sheet
from gotgan.household.ledger import Transaction
from gotgan.household.model import HOLDINGS, Household, Member
from gotgan.retirement.changes import label

_say = Phrasebook(__file__)

Ledger = Callable[[], Sequence[Transaction]]

MOST_ROWS = 12
_DETAILS = {
    "accounts": ("balance", "rate", "maturity"),
    "loans": ("balance", "rate", "monthly_payment", "maturity"),
    "insurance": ("monthly_premium", "surrender_value", "premium_until"),
    "properties": (
        "market_value",
        "official_value",
        "purchase_price",
        "bought_on",
        "monthly_rent_income",
        "tenant_deposit",
    ),
}
_FIELDS = {
    "monthly": {"loans": "monthly_payment", "insurance": "monthly_premium", "properties": "monthly_rent_income"},
    "maturity": {"insurance": "premium_until"},
}
_ON_REQUEST = {
    "accounts": ("interest", "share"),
    "loans": ("interest",),
    "insurance": (),
    "properties": ("gain", "share", "years_lived_in"),
}
_DATES = ("maturity", "bought_on", "premium_until")


def holds(section: str, field: str) -> bool:
    return _FIELDS.get(field, {}).get(section, field) in (*_DETAILS[section], *_ON_REQUEST[section])


def answer(lookup: Lookup, household: Household, ledger: Ledger) -> Sentence:
    if lookup.subject == "insurance" and household.insurance is None and (rows := ledger()):
        paid = spending.answer(Lookup(subject="spent_on", words="보험료"), household, lambda: rows)
        return lines(_rows(lookup, household), paid)
    if lookup.subject in _DETAILS:
        return lines(_across(lookup, household), *(_rows(it, household) for it in (lookup, *lookup.also)))
    earns = any(it.gross_monthly_income for it in household.members or ())
    if lookup.subject == "income" and earns and not (lookup.first or lookup.latest):  # either may be meant
        gross = _SUBJECTS["pay"](lookup.model_copy(update={"subject": "pay"}), household)
        return lines(spending.answer(lookup, household, ledger), gross)
    if lookup.subject in spending.SUBJECTS:
        return spending.answer(lookup, household, ledger)
    return _SUBJECTS[lookup.subject](lookup, household)


def _across(lookup: Lookup, household: Household) -> Sentence | None:
    """What several sections come to, where they are alike, and what part of all the assets that is."""
    parts, is_monthly = (lookup, *lookup.also), lookup.field == "monthly"
    alike = {"loans", "insurance"} if is_monthly else {"accounts", "properties"}
    if any(it.subject not in alike for it in parts) or lookup.field not in (None, "monthly", "share"):
        return None
    values = [
        _value(it.subject, place, getattr(household, it.subject)[place], _field(it))
        for it in parts
        for place in _owned(it, household)
    ]
    if not values or not all(values):
        return None
    total = sum(int(it.value) for it in values if it)
    source = Source.computed("sum", *(it.source for it in values if it))
    if lookup.field == "share" and (assets := balance_sheet(household).assets) and assets.won:
        return _say(
            "share",
            assets=Figure.of("assets", assets.won, Unit.WON, assets.source),
            share=Figure.of("share", total / assets.won, Unit.RATE, Source.computed("share", source, assets.source)),
        )
    together = Figure.of("total", total, Unit.WON_PER_MONTH if is_monthly else Unit.WON, source)
    return _say("together" if is_monthly else "in_all", value=together) if lookup.also else None


def _field(lookup: Lookup) -> str:
    section, asked = lookup.subject, lookup.field
    is_held = asked and asked != "share" and holds(section, asked)
    return _FIELDS.get(asked, {}).get(section, asked) if asked and is_held else _DETAILS[section][0]


def _owned(lookup: Lookup, household: Household) -> list[int]:
    rows = getattr(household, lookup.subject) or ()
    return [it for it in lookup.rows if it < len(rows) and (lookup.who != "spouse" or rows[it].owner == "spouse")]


def _value(section: str, place: int, row: Any, field: str) -> Figure | None:
    if field == "interest":
        is_known = row.balance is not None and row.rate is not None
        source = Source.computed("monthly_interest", Source.row(section, place))
        return (
            Figure.of("monthly_interest", row.balance * row.rate / 12, Unit.WON_PER_MONTH, source) if is_known else None
        )
    if field == "gain" and row.market_value is not None and row.purchase_price is not None:
        source = Source.computed("gain", Source.row(section, place))
        return Figure.of("gain", row.market_value - row.purchase_price, Unit.WON, source)
    if (value := getattr(row, field, None)) is None:
        return None
    unit = (
        Unit.RATE
        if field == "rate"
        else Unit.YEARS
        if field == "years_lived_in"
        else Unit.DATE
        if field in _DATES
        else Unit.WON_PER_MONTH
        if "monthly" in field
        else Unit.WON
    )
    return Figure.of(field, value, unit, Source.row(section, place))


def _row(section: str, place: int, row: Any, first: str | None = None) -> Sentence:
    fields = dict.fromkeys([first or _DETAILS[section][0], *_DETAILS[section]])
    details = [
        _say("detail", label=_say.text(f"field.{field}"), value=value)
        if (value := _value(section, place, row, field))
        else _say("detail_unknown", label=_say.text(f"field.{field}"))
        for number, field in enumerate(fields)
        if number == 0 or _value(section, place, row, field)
    ]
    return _say("row", name=quoted("row", row.name, Source.row(section, place)), details=Sentence.join(", ", details))


def _rows(lookup: Lookup, household: Household) -> Sentence:
    section, rows = lookup.subject, getattr(household, lookup.subject)
    what = _say.text(f"section.{section}")
    if not rows:
        return _say("section_unknown" if rows is None else "section_empty", what=what)
    field, owned = _field(lookup), _owned(lookup, household)
    if not owned:
        return lines(
            _say("no_such_row", what=what), listed(_row(section, *it) for it in list(enumerate(rows))[:MOST_ROWS])
        )
    values = {it: value.value for it in owned if (value := _value(section, it, rows[it], field))}
    if lookup.ranked and values:
        owned = [*sorted(values, key=values.__getitem__, reverse=field not in _DATES), *sorted({*owned} - {*values})]
    told = [_row(section, it, rows[it], field) for it in owned]
    total = _total(section, owned, rows, field)
    # Beside a part stands the whole, so that a part is never taken for it.
    whole = _total(section, list(range(len(rows))), rows, field, "whole") if len(owned) < len(rows) else None
    closing = [_over_a_year(total) if lookup.yearly and total else None, None if section == "properties" else whole]
    if section in ("loans", "properties") and field != _DETAILS[section][0] and len(told) > 1:
        closing.append(_total(section, owned, rows, _DETAILS[section][0]))
    if len(told) == 1:
        return lines(told[0], *closing)
    if lookup.ranked and values:
        order = _say("soonest" if field in _DATES else "largest", label=_say.text(f"field.{field}"), row=told[0])
        return lines(order, listed(told[1:MOST_ROWS]), _more(len(told)), total, *closing)
    return lines(total, listed(told[:MOST_ROWS]), _more(len(told)), *closing)


def _over_a_year(total: Sentence) -> Sentence | None:
    monthly = total.figures[0]
    yearly = Figure.of("yearly", int(monthly.value) * 12, Unit.WON_PER_YEAR, Source.computed("yearly", monthly.source))
    return _say("over_a_year", value=yearly) if monthly.unit is Unit.WON_PER_MONTH else None


def _total(section: str, places: list[int], rows: Sequence[Any], field: str, key: str = "total") -> Sentence | None:
    known = {place: value for place in places if (value := _value(section, place, rows[place], field))}
    if not known or field in ("rate", "years_lived_in", *_DATES):
        return None
    source = Source.computed("sum", Source.row(section, *known))
    total = Figure.of("total", sum(int(it.value) for it in known.values()), next(iter(known.values())).unit, source)
    words = {"label": _say.text(f"field.{field}"), "what": _say.text(f"section.{section}")}
    return _say(key if len(known) == len(places) else f"{key}_known", value=total, **words)


def _more(count: int) -> Sentence | None:
    return (
        _say("more", count=Figure.of("more_rows", count - MOST_ROWS, Unit.COUNT, Source.computed("count")))
        if count > MOST_ROWS
        else None
    )


def _worth(lookup: Lookup, household: Household) -> Sentence:
    sheet = balance_sheet(household)
    shown = {
        name: Figure.of(name, amount.won, Unit.WON, amount.source)
        for name in ("net_worth", "assets", "financial", "debts")
        if (amount := getattr(sheet, name))
    }
    if lookup.subject not in shown:
        return _say("section_unknown", what=_say.text("section.accounts"))
    others = [
        _say("detail", label=_say.text(f"field.{name}"), value=it)
        for name, it in shown.items()
        if name != lookup.subject
    ]
    sections = ("accounts",) if lookup.subject == "financial" else ("accounts", "properties", "insurance", "loans")
    rows = [
        _say(
            "row",
            name=quoted("row", row.name, Source.row(section, place)),
            details=_say(
                "detail",
                label=_say.text(f"field.{HOLDINGS[section]}" if section != "loans" else "field.owed"),
                value=value,
            ),
        )
        for section in sections
        for place, row in enumerate(getattr(household, section) or ())
        if (value := _value(section, place, row, HOLDINGS[section]))
    ]
    headline = _say(
        "worth",
        label=_say.text(f"field.{lookup.subject}"),
        value=shown[lookup.subject],
        others=Sentence.join(", ", others),
    )
    return lines(
        prose(headline, _say("partly_unknown") if sheet.unknown else None), listed(rows[:MOST_ROWS]), _more(len(rows))
    )


def _maturities(lookup: Lookup, household: Household) -> Sentence:
    dated = sorted(
        (row.maturity, section, place)
        for section in ("accounts", "loans")
        for place, row in enumerate(getattr(household, section) or ())
        if row.maturity
    )
    told = [
        _row(section, place, getattr(household, section)[place], "maturity") for _, section, place in dated[:MOST_ROWS]
    ]
    return lines(_say("maturities"), listed(told)) if told else _say("no_maturities")


def _lease(lookup: Lookup, household: Household) -> Sentence:
    rent = household.monthly_rent
    pays = (
        _say("rent", rent=Figure.of("monthly_rent", rent, Unit.WON_PER_MONTH, Source.row("household")))
        if rent
        else _say("no_rent")
    )
    if rent and lookup.yearly:
        pays = prose(pays, _over_a_year(pays))
    deposits = [
        _row("properties", *it) for it in enumerate(household.properties or ()) if it[1].kind == "lease_deposit"
    ]
    return lines(pays, *deposits) if lookup.field else lines(*deposits or [_say("no_deposit")], pays)


def _of_members(
    facts: Callable[[Member, Source, Lookup], Iterator[Sentence]],
) -> Callable[[Lookup, Household], Sentence]:
    def told(lookup: Lookup, household: Household) -> Sentence:
        members = sorted(enumerate(household.members or ()), key=lambda it: it[1].role != (lookup.who or "self"))
        said = [
            _say(f"of.{member.role}", it=fact)
            for place, member in members
            for fact in facts(member, Source.row("members", place), lookup)
        ]
        amounts = [figure for it in said for figure in it.figures if figure.unit is Unit.WON_PER_MONTH]
        total = Figure.of(
            "total",
            sum(int(it.value) for it in amounts),
            Unit.WON_PER_MONTH,
            Source.computed("sum", *(it.source for it in amounts)),
        )
        if not said:
            return _say("not_on_file", what=_say.text(f"field.{lookup.subject}"))
        together = _say("together", value=total)
        is_yearly = lookup.yearly and len(amounts) > (lookup.subject == "pay")  # one's pay is given by the year too
        return lines(*said, together if len(amounts) > 1 else None, _over_a_year(together) if is_yearly else None)

    return told


def _pay(member: Member, source: Source, lookup: Lookup) -> Iterator[Sentence]:
    if (gross := member.gross_monthly_income) is not None:
        yearly = Figure.of("yearly_pay", gross * 12, Unit.WON_PER_YEAR, Source.computed("yearly_pay", source))
        yield _say("pay", monthly=Figure.of("gross_monthly_income", gross, Unit.WON_PER_MONTH, source), yearly=yearly)


def _national_pension(member: Member, source: Source, lookup: Lookup) -> Iterator[Sentence]:
    record = member.national_pension
    if record and record.expected_monthly is not None:
        details = [
            _say(f"national_pension_{field}", value=Figure.of(field, value, unit, source))
            for field, unit in (
                ("start_age", Unit.AGE),
                ("insured_years", Unit.YEARS),
                ("back_payable_months", Unit.MONTHS),
            )
            if (value := getattr(record, field))
        ]
        yield prose(
            _say(
                "national_pension",
                monthly=Figure.of("expected_monthly", record.expected_monthly, Unit.WON_PER_MONTH, source),
            ),
            *details,
        )
    elif record and record.history:
        months = Figure.of("insured_months", sum(it.months for it in record.history), Unit.MONTHS, source)
        yield _say("national_pension_history", months=months)
    yield from _other_pensions(member, source, lookup)


def _other_pensions(member: Member, source: Source, lookup: Lookup) -> Iterator[Sentence]:
    for pension in member.other_pensions or ():
        monthly = Figure.of("other_pension", pension.monthly, Unit.WON_PER_MONTH, source)
        ages = [
            _say(f"pension_{field}", value=Figure.of(field, age, Unit.AGE, source))
            for field in ("start_age", "end_age")
            if (age := getattr(pension, field))
        ]
        yield prose(_say("other_pension", name=quoted("row", pension.name, source), monthly=monthly), *ages)


def _severance(member: Member, source: Source, lookup: Lookup) -> Iterator[Sentence]:
    if (severance := member.severance) and severance.amount is not None:
        served = severance.service_years and _say(
            "served", years=Figure.of("service_years", severance.service_years, Unit.YEARS, source)
        )
        yield prose(
            _say("severance", amount=Figure.of("severance", severance.amount, Unit.WON, source)), served or None
        )


def _plan(lookup: Lookup, household: Household) -> Sentence:
    plan, source = household.plan, Source.row("plan")
    ages = [
        _say(
            "detail",
            label=label("retirement_age" if it.role == "self" else "spouse_retirement_age"),
            value=Figure.of("retirement_age", it.retirement_age, Unit.AGE, Source.row("members", place)),
        )
        for place, it in enumerate(household.members or ())
        if it.retirement_age
    ]
    sums = [
        _say("detail", label=label(field), value=Figure.of(field, value, unit, source))
        for field, unit in (
            ("monthly_expense", Unit.WON_PER_MONTH),
            ("monthly_saving", Unit.WON_PER_MONTH),
            ("return_rate", Unit.RATE),
            ("inflation_rate", Unit.RATE),
        )
        if (value := getattr(plan, field)) is not None
    ]
    return (
        _say("plan", terms=Sentence.join(", ", [*ages, *sums]))
        if ages or sums
        else _say("not_on_file", what=_say.text("field.plan"))
    )


def _events(lookup: Lookup, household: Household) -> Sentence:
    events = [it.describe(Source.row("plan")) for it in household.plan.events]
    return lines(_say("events"), listed(events[:MOST_ROWS]), _more(len(events))) if events else _say("no_events")


_SUBJECTS: dict[str, Callable[[Lookup, Household], Sentence]] = {
    **dict.fromkeys(("net_worth", "assets", "financial"), _worth),
    "maturities": _maturities,
    "lease": _lease,
    "pay": _of_members(_pay),
    "national_pension": _of_members(_national_pension),
    "other_pensions": _of_members(_other_pensions),
    "severance": _of_members(_severance),
    "plan": _plan,
    "events": _events,
}
