"""A lookup in words. Each figure cites its rows, and what is unknown is called unknown."""

from collections.abc import Callable, Sequence
from typing import Any

from gotgan.base.figures import Figure, Phrasebook, Sentence, Source, Unit
from gotgan.chat.own_data import members
from gotgan.chat.own_data.model import Lookup
from gotgan.chat.wording import lines, listed, prose, quoted
from gotgan.household.balance import balance_sheet
from gotgan.household.ledger import Transaction
from gotgan.household.model import HOLDINGS, Household
from gotgan.retirement.changes import label

_say = Phrasebook(__file__)

Ledger = Callable[[], Sequence[Transaction]]

MOST_ROWS = 12
_DETAILS = {
    "accounts": ("balance", "rate", "maturity"),
    "loans": ("balance", "rate", "monthly_payment", "maturity"),
    "insurance": ("monthly_premium", "surrender_value", "premium_until", "death_benefit", "cover_until"),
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
_DATES = ("maturity", "bought_on", "premium_until", "cover_until")
_UNITS = {"rate": Unit.RATE, "years_lived_in": Unit.YEARS, **dict.fromkeys(_DATES, Unit.DATE)}


def holds(section: str, field: str) -> bool:
    return (section, field) == ("properties", "equity") or _FIELDS.get(field, {}).get(section, field) in (
        *_DETAILS[section],
        *_ON_REQUEST[section],
    )


def answer(lookup: Lookup, household: Household, ledger: Ledger) -> Sentence:
    from gotgan.chat.own_data import spending  # and with it the importers, which most turns do without

    if lookup.subject == "insurance" and household.insurance is None and (rows := ledger()):
        paid = spending.answer(Lookup(subject="spent_on", words="보험료"), household, lambda: rows)
        return lines(_rows(lookup, household), paid)
    if lookup.field == "equity":
        return lines(*(_equity(household, it) for it in _owned(lookup, household) or lookup.rows))
    if lookup.subject in _DETAILS:
        return lines(_across(lookup, household), *(_rows(it, household) for it in (lookup, *lookup.also)))
    earns = any(it.gross_monthly_income for it in household.members or ())
    if lookup.subject == "income" and earns and not (lookup.first or lookup.latest):  # either may be meant
        gross = _SUBJECTS["pay"](lookup.model_copy(update={"subject": "pay"}), household)
        return lines(spending.answer(lookup, household, ledger), gross)
    if lookup.subject in spending.SUBJECTS:
        return spending.answer(lookup, household, ledger)
    return _SUBJECTS[lookup.subject](lookup, household)


def _equity(household: Household, place: int) -> Sentence:
    """A property's value, less the loans secured on it and its tenant's deposit."""
    row, loans = (household.properties or ())[place], list(enumerate(household.loans or ()))
    secured = [
        it
        for it in loans
        if it[1].secured_on == row.name or (not it[1].secured_on and (it[1].kind, row.kind) == ("mortgage", "home"))
    ]
    told = listed([_row("properties", place, row), *(_row("loans", *it) for it in secured)])
    if row.market_value is None or any(it.balance is None for _, it in secured):
        return told
    left = row.market_value - (row.tenant_deposit or 0) - sum(it.balance or 0 for _, it in secured)
    source = Source.computed("equity", Source.row("properties", place), *(Source.row("loans", it) for it, _ in secured))
    name = quoted("row", row.name, Source.row("properties", place))
    return lines(_say("equity", name=name, value=Figure.of("equity", left, Unit.WON, source)), told)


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
    is_of_one = lookup.who == "spouse" or lookup.alone
    return [it for it in lookup.rows if it < len(rows) and (not is_of_one or rows[it].owner == lookup.who)]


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
    unit = _UNITS.get(field, Unit.WON_PER_MONTH if "monthly" in field else Unit.WON)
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
        is_falling = (field in _DATES) == lookup.lowest
        owned = [*sorted(values, key=values.__getitem__, reverse=is_falling), *sorted({*owned} - {*values})]
    told = [_row(section, it, rows[it], field) for it in owned]
    total = _total(section, owned, rows, field)
    # Beside a part stands the whole, so that a part is never taken for it.
    whole = _total(section, list(range(len(rows))), rows, field, "whole") if len(owned) < len(rows) else None
    closing = [
        members.over_a_year(total) if lookup.yearly and total else None,
        None if section == "properties" else whole,
    ]
    if section in ("loans", "properties") and field != _DETAILS[section][0] and len(told) > 1:
        closing.append(_total(section, owned, rows, _DETAILS[section][0]))
    if section == "loans" and field == "balance" and len(owned) == len(rows):
        closing.append(_with_deposits(household))
    if len(told) == 1:
        return lines(told[0], *closing)
    if lookup.ranked and values:
        key = (("largest", "smallest"), ("soonest", "latest"))[field in _DATES][lookup.lowest]
        order = _say(key, label=_say.text(f"field.{field}"), row=told[0])
        gap = _gap([_value(section, it, rows[it], field) for it in values]) if field not in _DATES else None
        return lines(order, listed(told[1:MOST_ROWS]), _more(len(told)), gap, total, *closing)
    return lines(total, listed(told[:MOST_ROWS]), _more(len(told)), *closing)


def _gap(values: Sequence[Figure | None]) -> Sentence | None:
    one, other = values if len(values) == 2 else (None, None)
    if not (one and other) or one.unit is Unit.RATE:
        return None
    source = Source.computed("difference", one.source, other.source)
    return _say("apart", value=Figure.of("gap", abs(int(one.value) - int(other.value)), one.unit, source))


def _with_deposits(household: Household) -> Sentence | None:
    debts = balance_sheet(household).debts
    if not debts or not any(it.tenant_deposit for it in household.properties or ()):
        return None
    return _say("with_deposits", value=Figure.of("debts", debts.won, Unit.WON, debts.source))


def _total(section: str, places: list[int], rows: Sequence[Any], field: str, key: str = "total") -> Sentence | None:
    known = {place: value for place in places if (value := _value(section, place, rows[place], field))}
    if not known or field in _UNITS:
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
    every = ("accounts", "properties", "insurance", "loans")
    sections = {"financial": every[:1], "debts": every[-1:]}.get(lookup.subject, every)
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
    if lookup.subject == "debts":
        let = (it for it in enumerate(household.properties or ()) if it[1].tenant_deposit)
        rows += [_row("properties", *it, "tenant_deposit") for it in let]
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
        pays = prose(pays, members.over_a_year(pays))
    deposits = [
        _row("properties", *it) for it in enumerate(household.properties or ()) if it[1].kind == "lease_deposit"
    ]
    return lines(pays, *deposits) if lookup.field else lines(*deposits or [_say("no_deposit")], pays)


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
    **dict.fromkeys(("net_worth", "assets", "financial", "debts"), _worth),
    "maturities": _maturities,
    "lease": _lease,
    **members.SUBJECTS,
    "plan": _plan,
    "events": _events,
}
