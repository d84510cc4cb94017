"""Runs every way of making one choice, on the same draws. `alternatives` words the comparison."""

from collections.abc import Callable, Iterable, Sequence
from typing import get_args

from gotgan.base.figures import Figure, Sentence, Source
from gotgan.chat.context import Context
from gotgan.chat.restating import restated
from gotgan.chat.understanding.model import Act, Ask
from gotgan.chat.wording import say
from gotgan.household.events.kinds.repay import Repay
from gotgan.household.model import PENSION_KINDS, Loan
from gotgan.household.plan import WithdrawalOrder
from gotgan.retirement.changes import NO_CHANGES, Changes, figure
from gotgan.retirement.results import Comparison, Scenario

_MOST_LOANS = 3


def compared(ask: Ask, context: Context) -> Comparison:
    return _options(ask.options, context) if ask.act is Act.COMPARE else _CHOICES[ask.act](context)


def shared_by(options: Sequence[Changes]) -> Changes:
    return _part(options[0], lambda it: all(it in _conditions(other) for other in options)) if options else NO_CHANGES


def _conditions(changes: Changes) -> list[object]:
    return [*changes.what_ifs().items(), *changes.events, *changes.without]


def _part(changes: Changes, is_kept: Callable[[object], bool]) -> Changes:
    events, without = tuple(filter(is_kept, changes.events)), tuple(filter(is_kept, changes.without))
    return NO_CHANGES.plus(**dict(filter(is_kept, changes.what_ifs().items())), events=events, without=without)


def _options(options: Sequence[Changes], context: Context) -> Comparison:
    """Each is a whole scenario, and is called by what sets it apart."""
    shared = _conditions(shared_by(options))

    def title(option: Changes) -> Sentence:
        own = _part(option, lambda it: it not in shared)
        return restated(own, context.baseline.household) if own.stated() or not shared else say("conditions.no_more")

    ways = (Scenario(key=f"option.{place}", title=title(it), changes=it) for place, it in enumerate(options))
    return context.baseline.study.compare(ways)


def _each(field: str, values: Iterable[str], context: Context) -> Comparison:
    def way(value: str) -> Scenario:
        title = say("plain", it=figure(field, value, Source.computed("scenario")))
        return Scenario(key=f"{field}.{value}", title=title, changes=NO_CHANGES.plus(**{field: value}))

    return context.baseline.study.compare(map(way, values), context.changes)


def _severance(context: Context) -> Comparison:
    """One's own, or else the spouse's."""
    values = context.baseline.study.values(context.changes)
    field = next((it for it in ("severance", "spouse_severance") if values.get(it)), None)
    return _each(f"{field}_as", ("lump_sum", "pension") if field else (), context)


def tax_on_the_lump_sum(context: Context) -> Figure | None:
    study, changes = context.baseline.study, context.changes.plus(severance_as="lump_sum")
    values = study.values(changes)
    if not values.get("severance") or values["retirement_age"] <= study.age:
        return None
    parts = (part for line in study.explain_year(values["retirement_age"], changes).lines for part in line.parts)
    return next((it.figure for it in parts if it.figure.name == "severance_tax"), None)


def _accounts(context: Context) -> Comparison:
    values, accounts = context.baseline.study.values(context.changes), context.baseline.household.accounts or ()
    rolled_over = "pension" in (values.get("severance_as"), values.get("spouse_severance_as"))
    has_a_choice = rolled_over or any(it.kind in PENSION_KINDS for it in accounts)
    return _each("withdrawal_order", get_args(WithdrawalOrder) if has_a_choice else (), context)


def _home(context: Context) -> Comparison:
    return context.baseline.study.home_options(context.changes)


def _debts(context: Context) -> Comparison:
    """Repaying each loan now, the dearest first, as far as savings go, beside repaying none."""
    savings = sum(it.balance or 0 for it in context.baseline.household.accounts or () if it.kind not in PENSION_KINDS)
    ways = [
        Changes(events=(Repay(loan=it.name, amount=savings if savings < (it.balance or 0) else None),))
        for it in dearest_first(context)[: _MOST_LOANS if savings else 0]
    ]
    return _options([context.changes.then(it) for it in (*ways, NO_CHANGES)] if ways else (), context)


def dearest_first(context: Context) -> list[Loan]:
    return sorted((it for it in context.baseline.household.loans or () if it.balance), key=lambda it: -(it.rate or 0))


_CHOICES = {
    Act.WEIGH_DEBTS: _debts,
    Act.WEIGH_SEVERANCE: _severance,
    Act.WEIGH_ACCOUNTS: _accounts,
    Act.WEIGH_HOME: _home,
}
