"""The home, gifts and the estate."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from gotgan.advice.plans.case import DECIDE_AHEAD_MONTHS, Case, won, words
from gotgan.advice.plans.model import Late, Step, WonKind
from gotgan.base.errors import BadInput
from gotgan.base.figures import Unit
from gotgan.household.events.kinds.gift import Gift
from gotgan.household.model import age_on
from gotgan.household.timeline.holdings import Held, as_home
from gotgan.household.timeline.postings import Happening
from gotgan.law import capital_gains, holding
from gotgan.law.property import REAL_ESTATE, whole_years
from gotgan.retirement.answers.choices import LATEST_HOME_PENSION_AGE
from gotgan.retirement.changes import NO_CHANGES, Changes
from gotgan.retirement.estate import left_by
from gotgan.retirement.inputs.people import Person
from gotgan.retirement.projection import Projection
from gotgan.retirement.timeline.resolve import earliest_pledge_age

_AGES_TRIED = 4
_GIVING_AGE, _LEAST_ESTATE_TAX = 50, 50_000_000
_CASH_KEPT_MONTHS = 24
_FARMLAND_PENSION_AGE = 60
_WEDDING = re.compile("결혼|혼수|신혼|wedding", re.IGNORECASE)


def _project(case: Case, changes: Changes) -> Projection | None:
    try:
        return case.plan.bench.project(case.plan.changes.then(changes))
    except BadInput:
        return None


def pledge_ages(plan: Projection) -> list[int]:
    """A few, from the first at which the home could be pledged to that at which the money runs out."""
    situation = plan.situation
    if situation.life.pledge or not situation.life.holdings[situation.years - 1].home:
        return []
    own = situation.own
    first = max(earliest_pledge_age(situation.facts, situation.people), own.retirement_age * own.earns)
    last = max(min(plan.depletion_age or LATEST_HOME_PENSION_AGE, LATEST_HOME_PENSION_AGE), first)
    return sorted({first + (last - first) * n // _AGES_TRIED for n in range(_AGES_TRIED)})


def start_home_pension(case: Case, person: Person) -> Iterator[Step]:
    """Only where the plan falls short without it, since it is paid for out of the bequest."""
    own = case.own
    if person is not own or case.secure:
        return
    for age in pledge_ages(case.plan):
        if age > own.age + DECIDE_AHEAD_MONTHS // 12:
            return
        changes = Changes(housing_pension=True, housing_pension_age=age)
        if (pledged := _project(case, changes)) and pledged.situation.life.pledge:
            yield case.step(
                "START_HOME_PENSION",
                opens=case.birthday(own, age),
                won=pledged.home_pension,
                won_kind=WonKind.A_MONTH,
                changes=changes,
                values={"age": (age, Unit.AGE)},
                law=("home_pension.payments", "home_pension.official_value_limit"),
                rows=tuple(f"properties/{it.key}" for it in [case.facts.home] if it),
            )


def farmland(case: Case) -> list[Held]:
    return case.life.opening.of_kind("farmland")


def ask_about_farmland_pension(case: Case) -> Iterator[Step]:
    if (land := farmland(case)) and case.own.age >= _FARMLAND_PENSION_AGE and (case.life.pledge or not case.secure):
        values, rows = {"names": words(*(it.name for it in land))}, tuple(f"properties/{it.key}" for it in land)
        yield case.step("ASK_ABOUT_FARMLAND_PENSION", to_check=True, values=values, rows=rows)


def _estate_tax(plan: Projection) -> float:
    left = left_by(plan)
    return round(left.first_tax + left.second_tax, -6)


def give_early(case: Case, person: Person) -> Iterator[Step]:
    """What each child may be given free of tax, where there is money to spare and the estate would pay on it."""
    law, children = case.law, case.household.children or ()
    if person is not case.own or not (case.secure and children and person.age >= _GIVING_AGE) or case.life.gifts:
        return
    if (tax := _estate_tax(case.plan)) < _LEAST_ESTATE_TAX:
        return
    gifts = []
    for place, child in enumerate(children):
        minor = child.birth_date and age_on(child.birth_date, case.on) < law["transfers.adult_age"]
        amount = law["transfers.minor_allowance" if minor else "transfers.parent_allowance"]
        named = child.name if [it.name for it in children].count(child.name) == 1 else None
        gifts.append(Gift(id=f"gift-{case.on.year}-{place + 1}", amount=amount, to=named or f"#{place + 1}"))
    total, changes = sum(it.amount or 0 for it in gifts), NO_CHANGES.plus(events=tuple(gifts))
    if total <= case.spare_cash(_CASH_KEPT_MONTHS) and (given := _project(case, changes)):
        yield case.step(
            "PLAN_GIFTS",
            won=max(tax - _estate_tax(given), 0),
            to_check=True,
            changes=changes,
            values={"tax": won(tax), "amount": won(total)},
            law=("transfers.parent_allowance", "transfers.gift_years", "gifts_terms.gift_filing"),
        )


def review_the_estate(case: Case) -> Iterator[Step]:
    """Where cash cannot be spared, or the allowances are spoken for, but the tax is still large."""
    gives = any(it.kind == "gift" for it in case.plan.changes.events)
    if gives or case.own.age < _GIVING_AGE or case.household.children == () or case.life.pledge:
        return
    if (tax := _estate_tax(case.today)) >= 4 * _LEAST_ESTATE_TAX:
        values, law = {"tax": won(tax)}, ("transfers.gift_years", "gifts_terms.carry_years")
        yield case.step("PLAN_GIFTS", variant="review", won=tax, won_kind=WonKind.AT_RISK, values=values, law=law)


def sell_former_home(case: Case) -> Iterator[Step]:
    """일시적 2주택."""
    homes, law = list(case.life.opening.of_kind("housing")), case.law
    if len(homes) != 2 or not all(it.bought_on for it in homes):
        return
    old, new = sorted(homes, key=lambda it: it.bought(case.on))
    bought, both = (old.bought(case.on), new.bought(case.on)), bool(old.regulated and new.regulated)
    last_days = (bought[1] + relativedelta(years=it) for it in sorted(law["gains.moving_years"], reverse=True))
    due = next((it for it in last_days if capital_gains.is_moving_house(law, *bought, it, both_regulated=both)), None)
    if due is None or due < case.on:
        return
    saved = None
    if old.cost_fixed is not None:
        sale = _sale(old, due)
        other = as_home(new, 1)
        sales = (sale._replace(others=(it,)) for it in (other._replace(acquired_on=None), other))
        late, in_time = (capital_gains.gains_tax(law, it).total for it in sales)
        if not (saved := late - in_time):
            return
    yield case.step(
        "SELL_FORMER_HOME",
        of=old.name,
        due=due,
        late=Late.FORFEIT,
        won=saved,
        to_check=True,
        values={"name": words(old.name), "new": words(new.name)},
        law=("gains.moving_years",),
        rows=(f"properties/{old.key}", f"properties/{new.key}"),
    )


def _sale(held: Held, on: date) -> capital_gains.Sale:
    return capital_gains.Sale(
        *(held.market, held.cost_fixed or 0, held.bought(on), on),
        years_lived_in=held.years_lived_in,
        regulated_when_bought=held.was_regulated,
        regulated_when_sold=bool(held.regulated),
    )


def see_to_events(case: Case) -> Iterator[Step]:
    """An event has a year and no day, so each of these gives the rule for its deadline in place of a date."""
    for it, day in case.happenings("sell", "downsize"):
        yield from _on_selling(case, it, day)
    for it, day in case.happenings("buy"):
        yield _on(case, "PAY_ACQUISITION_TAX", it, day, "homes_terms.acquisition_days", **_to_file(case, it.tax))
    for it, day in case.happenings("gift"):
        if it.planned.event not in case.plan.changes.events:
            law = ("gifts_terms.gift_filing", "gifts_terms.not_filing", "transfers.filing_credit")
            yield _on(case, "REPORT_GIFT", it, day, *law, **_to_file(case, it.recipients_tax))
    for it, day in case.happenings("inherit", months=12):
        yield _on(case, "SETTLE_INHERITANCE", it, day, "inheritance_terms.renounce", "inheritance_terms.estate_filing")
    for it, day in case.happenings("sum", "gift", months=60):
        event = it.planned.event
        if event.kind == "gift":
            taxable = event.value_of("relation") == "child" and it.recipients_tax > 0
            taxable &= not event.value_of("marriage_or_birth")
        else:
            taxable = it.cash <= -case.law["transfers.parent_allowance"] / 2
        if taxable and _WEDDING.search(event.name or ""):
            law = ("transfers.marriage_allowance", "transfers.parent_allowance", "gifts_terms.marriage_window")
            lapses = won(it.recipients_tax)[0] or None
            yield _on(case, "USE_MARRIAGE_ALLOWANCE", it, day, *law, to_check=True, lapses=lapses)


def _to_file(case: Case, tax: float) -> dict[str, object]:
    """The tax is owed anyway: what forgetting it costs is the penalty."""
    return {"won": tax, "lapses": won(tax * case.law["gifts_terms.not_filing"])[0] or None}


def _on(case: Case, code: str, happening: Happening, day: date, *law: str, **fields: object) -> Step:
    event = happening.planned.event
    home = case.facts.home.name if event.kind == "downsize" and case.facts.home else None
    name = event.name or event.value_of("property") or event.value_of("to") or home
    return case.step(
        code,
        of=event.id or f"{name or event.kind}{day.year}",
        variant="" if name else "nameless",
        opens=day,
        values={"name": words(name)} if name else {},
        law=law,
        rows=("plan/0",),
        **{"won_kind": WonKind.AT_RISK} | fields,
    )


def _on_selling(case: Case, happening: Happening, day: date) -> Iterator[Step]:
    law, homes = case.law, list(case.life.opening.of_kind("housing"))
    name = getattr(happening.planned.event, "property", case.facts.home and case.facts.home.name)
    sold = next((it for it in case.life.opening.of_kind(*REAL_ESTATE) if it.name == name), None)
    if sold is None:
        return
    filing = ("homes_terms.gains_filing", "gifts_terms.not_filing")
    yield _on(case, "REPORT_SALE", happening, day, *filing, **_to_file(case, max(happening.tax, 0)))
    yield from _credit_for_the_proceeds(case, happening, day, sold)
    if homes != [sold]:
        return
    years = law["gains.exempt_years_held"]
    if sold.bought_on and whole_years(sold.bought_on, day) < years:
        tax = happening.tax if happening.planned.event.kind == "sell" else 0
        yield case.step(
            "WAIT_FOR_EXEMPTION",
            of=sold.name,
            opens=sold.bought_on + relativedelta(years=years),
            won=tax,
            lapses=won(tax)[0] or None,
            won_kind=WonKind.AT_RISK,
            values={"name": words(sold.name)},
            law=("gains.exempt_years_held", "gains.exempt_price"),
            rows=(f"properties/{sold.key}",),
        )
    old_enough = max(it.age for it in case.people) + happening.year >= law["accounts_terms.downsizing_age"]
    if old_enough and sold.official <= law["accounts_terms.downsizing_price"]:
        terms = ("accounts_terms.downsizing_months", "accounts_terms.downsizing_limit")
        yield _on(case, "SHELTER_SALE_PROCEEDS", happening, day, *terms, to_check=True)


def _credit_for_the_proceeds(case: Case, happening: Happening, day: date, sold: Held) -> Iterator[Step]:
    law, until = case.law, date(*case.law["deadlines.sale_credit_until"])
    long_held = sold.bought_on and whole_years(sold.bought_on, until) >= law["deadlines.sale_credit_years"]
    # The year before, since the proceeds may themselves end the basic pension.
    recipient = case.plan.steady["basic_pension"][max(happening.year - 1, 0)] > 0
    if long_held and recipient and happening.tax and day <= until and len(case.life.opening.of_kind("housing")) < 2:
        most = law["accounts_terms.downsizing_limit"] * law["deadlines.sale_credit_share"]
        terms = ("accounts_terms.downsizing_months", "accounts_terms.downsizing_limit")
        own = (f"deadlines.sale_credit_{it}" for it in ("share", "years", "until"))
        fields = {"due": until, "late": Late.FORFEIT, "won": min(most, happening.tax), "won_kind": WonKind.ONCE}
        yield _on(case, "CREDIT_SALE_PROCEEDS", happening, day, *terms, *own, to_check=True, **fields)


def ease_holding_tax(case: Case) -> Iterator[Step]:
    """The plan takes the cheaper way to be taxed on a shared home, which has to be elected."""
    homes, law = list(case.life.opening.of_kind("housing")), case.law
    if len(homes) != 1:
        return
    (home,), age = homes, max(it.age for it in case.people)
    held = holding.Holding(home.official, years_held=whole_years(home.bought(case.on), case.on))
    as_one, rows = (
        holding.comprehensive_tax(law, [(held, 1)], age, sole_home=True, only=held).total,
        (f"properties/{home.key}",),
    )
    if 0 < home.shares[0] < 1:
        apart = sum(
            holding.comprehensive_tax(law, [(held, it)], age, sole_home=False, only=held).total for it in home.shares
        )
        if apart > as_one:
            due = case.yearly(9, 30)
            window = {"opens": due.replace(day=16), "due": due, "late": Late.FORFEIT}
            law_read = ("holding.sole_home_deduction",)
            yield case.step("ELECT_JOINT_TITLE", won=apart - as_one, to_check=True, law=law_read, rows=rows, **window)
    elif as_one > law["deadlines.deferrable_tax"] and not case.secure and not any(it.earns for it in case.people):
        due = case.yearly(12, 12)
        window = {"opens": due - timedelta(days=11), "due": due, "late": Late.DEARER}
        fields = {"values": {"tax": won(as_one)}, "law": ("deadlines.deferrable_tax",), "rows": rows}
        yield case.step("DEFER_HOLDING_TAX", of=due.year, to_check=True, **fields | window)
