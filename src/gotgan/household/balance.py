"""The balance sheet, over the balances that are known."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from gotgan.base.figures import Source
from gotgan.base.messages import Catalog
from gotgan.household.model import HOLDINGS, LIQUID_KINDS, Household
from gotgan.household.observed import Amount

_text = Catalog(__file__)


@dataclass(frozen=True, slots=True)
class BalanceSheet:
    """None is unknown. `unknown` names the sections and rows that the totals had to leave out."""

    assets: Amount | None
    financial: Amount | None
    liquid: Amount | None
    debts: Amount | None
    net_worth: Amount | None
    unknown: tuple[str, ...]


def balance_sheet(household: Household) -> BalanceSheet:
    liquid = {place for place, account in enumerate(household.accounts or ()) if account.kind in LIQUID_KINDS}
    assets = _total(household, "assets", "accounts", "properties", "insurance")
    debts = _with_deposits(household, _total(household, "debts", "loans"))
    parts = [part.source for part in (assets, debts) if part]
    net = (assets.won if assets else Decimal(0)) - (debts.won if debts else 0)
    net_source = Source.computed("net_worth", *parts, method=_text("method.net_worth"))
    return BalanceSheet(
        assets=assets,
        financial=_total(household, "financial_assets", "accounts"),
        liquid=_total(household, "liquid_assets", "accounts", only=liquid),
        debts=debts,
        net_worth=Amount(net, net_source) if parts else None,
        unknown=tuple(_unknown(household)),
    )


def _with_deposits(household: Household, loans: Amount | None) -> Amount | None:
    """A tenant's deposit is a debt."""
    held = {place: it.tenant_deposit for place, it in enumerate(household.properties or ()) if it.tenant_deposit}
    if not held:
        return loans
    rows = (*(loans.source.inputs if loans else ()), Source.row("properties", *held))
    total = (loans.won if loans else Decimal(0)) + sum(held.values())
    return Amount(total, Source.computed("debts", *rows, method=_text("method.sum")))


def _total(household: Household, name: str, *sections: str, only: set[int] | None = None) -> Amount | None:
    values = {
        (section, position): getattr(row, HOLDINGS[section])
        for section in sections
        for position, row in enumerate(getattr(household, section) or ())
        if only is None or position in only
    }
    known = {place: value for place, value in values.items() if value is not None}
    stated_as_none = getattr(household, sections[0]) is not None and all(place[0] == "insurance" for place in values)
    if not known and not stated_as_none:
        return None
    cited = {section: [position for table, position in known if table == section] for section in sections}
    rows = [Source.row(section, *positions) for section, positions in cited.items() if positions] or [
        Source.row("household")
    ]
    return Amount(Decimal(sum(known.values())), Source.computed(name, *rows, method=_text("method.sum")))


def _unknown(household: Household) -> Iterator[str]:
    for section in ("accounts", "properties", "loans"):  # most policies have no surrender value to speak of
        rows, field = getattr(household, section), HOLDINGS[section]
        if rows is None:
            yield section
        else:
            yield from (f"{section}[{place}].{field}" for place, row in enumerate(rows) if getattr(row, field) is None)
