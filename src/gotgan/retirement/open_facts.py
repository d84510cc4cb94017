"""Facts about the people that the household leaves open, each with what it would change.

One is named only if the steady path comes out otherwise with it, and is asked for if that is enough to be felt.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from gotgan.base.figures import Unit
from gotgan.household.model import Account, AccountKind, Household, Row
from gotgan.household.timeline.ledger import WORTH_ASKING
from gotgan.household.timeline.postings import Quantity
from gotgan.law import livelihood, pension_options
from gotgan.law.property import REAL_ESTATE
from gotgan.retirement.inputs.choices import worth_now
from gotgan.retirement.inputs.entitlements import credit_for_service
from gotgan.retirement.inputs.people import Person
from gotgan.retirement.narration import years
from gotgan.retirement.projection import Bench, Projection
from gotgan.retirement.timeline import means, stocks, welfare

FELT_SHARE, FELT_IN_ALL = 0.005, 1_500_000  # of the living cost in some year, and won over the plan
_LEAST_MONTHLY = 1_000
_USUAL_SERVICE_MONTHS = 18
_YEARS_AT_AN_ADDRESS = 10
_OFFICIAL_VALUE_OFF = 0.2  # as for a house, whose official value is a smaller share of its price than a flat's
_OF_THE_HOUSING_LIMIT, _NEXT_YEARS_RISE = 1.6, 1.1  # past which no household passes a test of 기초생활보장
_A_CHILDS_HOME = 2  # times the price from which one counts


class Supposed(NamedTuple):
    place: str
    key: str
    household: Household  # with the fact the other way
    costs: bool = False  # rather than gains
    quantities: tuple[tuple[str, Quantity], ...] = ()


def note_open_facts(projection: Projection) -> None:
    situation = projection.situation
    _death_benefits(projection)
    if not situation.facts.household.plan.law:
        return
    for it in (
        it for find in (_of_means, _of_welfare, _of_premiums, _of_subsidies, _of_taxes) for it in find(projection)
    ):
        _note(projection, it.place, it.key, _at_stake(projection, it), **dict(it.quantities))
    _region(projection)
    _official_values(projection)
    _foreign_shares(projection)
    for person in situation.people:
        _military_service(projection, person)


def _note(projection: Projection, place: str, key: str, by_year: np.ndarray, **quantities: Quantity) -> None:
    """The sum named is that of a month in the year in which it is most."""
    if (monthly := float(by_year.max()) / 12) >= _LEAST_MONTHLY:
        sums = by_year * projection.terms["length"][: len(by_year)]
        felt = monthly >= FELT_SHARE * projection.planned_spending and sums.sum() >= FELT_IN_ALL
        if place == "in_township":  # nobody knows where they will live in ten years
            felt = felt and sums[:_YEARS_AT_AN_ADDRESS].any()
        stake = (round(monthly, -3), Unit.WON_PER_MONTH)
        projection.situation.choices.weigh(place, key, worth_now(sums), ask=bool(felt), stake=stake, **quantities)


def welfare_due(projection: Projection, within: int) -> np.ndarray:
    """생계급여 and 주거급여 in each of so many years, if claimed. One that the household rules out is not counted."""
    household = projection.situation.facts.household
    if min(_years_that_may_be_poor(projection), default=within) >= within:
        return np.zeros(0)
    claims = {it: True for it in welfare.CLAIMS if getattr(household, it) is None}
    path = _supposing(projection, household.model_copy(update=claims)).steady[:within]
    due: np.ndarray = path["livelihood"] + path["housing_benefit"]
    return due


def _supposing(projection: Projection, household: Household) -> Projection:
    bench = projection.bench
    return Projection(Bench(bench.facts.supposing(household), 1, bench.seed, bench.kernel), projection.changes)


def _at_stake(projection: Projection, supposed: Supposed) -> np.ndarray:
    other = _supposing(projection, supposed.household)
    before, after = (it.steady["need"] + it.steady["tax"] for it in (projection, other))
    at_stake: np.ndarray = np.maximum(after - before if supposed.costs else before - after, 0)
    return at_stake


def _with(household: Household, section: str, row: Row, **facts: Any) -> Household:
    rows = tuple(it.model_copy(update=facts) if it is row else it for it in getattr(household, section))
    return household.model_copy(update={section: rows})


def _with_plan(household: Household, **facts: Any) -> Household:
    return household.model_copy(update={"plan": household.plan.model_copy(update=facts)})


def _of_means(projection: Projection) -> Iterator[Supposed]:
    situation, path = projection.situation, projection.steady
    household, law, terms = situation.facts.household, situation.facts.law, projection.terms[: len(path)]
    if (terms["imputed_income"] * (terms["own"]["basic_age"] + terms["spouse"]["basic_age"])).any():
        for held in situation.life.opening.of_kind("vehicle", "other"):
            counted = means.counted_in_full(situation, held, means.dear_car(law), path["prices"])
            if counted.any() and means.stated_in_full(situation, held) is None:
                other = _with(household, "properties", (household.properties or ())[held.key], counts_in_full=False)
                key, name = "dear_car" if held.kind == "vehicle" else "membership", ("name", (held.name, Unit.WORDS))
                yield Supposed(f"properties[{held.key}].counts_in_full", key, other, quantities=(name,))
    lives_free = household.properties is not None and not situation.life.opening.is_housed
    if lives_free and household.childs_home_value is None and path["basic_pension"].any():
        value = _A_CHILDS_HOME * law["basic_pension_terms.child_home"]
        other = household.model_copy(update={"childs_home_value": value})
        yield Supposed("childs_home_value", "childs_home", other, True, (("price", (value, Unit.WON)),))


def _of_welfare(projection: Projection) -> Iterator[Supposed]:
    household = projection.situation.facts.household
    if not (poor := _years_that_may_be_poor(projection)):
        return
    rents = any(welfare.is_a_tenant(projection.situation.life.holdings[it]) for it in poor)
    area = household.livelihood_area or ("seoul" if welfare.area_of(household) == "metropolitan" else "gyeonggi")
    at_best = household.model_copy(update={"livelihood_area": area})
    if household.livelihood_area is None and welfare.is_claimed(household):
        yield Supposed("livelihood_area", f"not_in_{area}", at_best)
    for field in welfare.CLAIMS:
        if getattr(household, field) is None and (rents or field != "claims_housing_benefit"):
            other = (household if welfare.is_claimed(household) else at_best).model_copy(update={field: True})
            yield Supposed(field, field.replace("claims_", "no_"), other)


def _years_that_may_be_poor(projection: Projection) -> list[int]:
    """A rough test, which lets through all that the real one would, and spares the rest from taking it."""
    situation, path, law = projection.situation, projection.steady, projection.situation.facts.law
    owned = path["wealth"] - (projection.terms["debt_fixed"][: len(path)] + path["home_debt_fixed"]) / path["prices"]
    for span, held in situation.spans:
        owned[span] += sum(it.official for it in held.properties if it.kind != "vehicle")
    if not (owns_little := owned < _OF_THE_HOUSING_LIMIT * max(law["livelihood.housing_limit"])).any():
        return []
    table = years.columns(projection)
    drawn = table["national_pension"] + table["basic_pension"] + table["other_income"] + table["earnings"] / 2
    income = (drawn - path["livelihood"] - path["housing_benefit"]) / 12
    standard = livelihood.standards(law, welfare.size(situation, 0, len(situation.people))).housing
    poor: list[int] = np.flatnonzero(owns_little & (income < _NEXT_YEARS_RISE * standard)).tolist()
    return poor


def _of_premiums(projection: Projection) -> Iterator[Supposed]:
    situation, path = projection.situation, projection.steady
    household, law, terms = situation.facts.household, situation.facts.law, projection.terms[: len(path)]
    pays, people = path["health_premium"] > 0, situation.people
    if household.shares_health_bill is None:
        counted = (path[it.part]["premium_pensions"] + path[it.part]["premium_income"] for it in people)
        bases = sum(terms[it.part]["tax_base_fixed"] for it in people)
        is_poor = sum(counted) * path["prices"] <= means.relief_limit(law) + 1
        poor = np.flatnonzero(pays & is_poor & (bases <= max(row[2] for row in law["health.elderly_relief"]))).tolist()
        if any(means.poverty_relief_in(situation, law.untraced, it, year, 0) for year in poor for it in people):
            other = household.model_copy(update={"shares_health_bill": False})
            yield Supposed("shares_health_bill", "no_poverty_relief", other)
    may_be_rural = household.region == "city" or any(it.member.registered_farmer for it in people)
    if may_be_rural and household.in_township is None and not means.is_rural(household) and pays.any():
        yield Supposed("in_township", "not_in_a_township", household.model_copy(update={"in_township": True}))
    for person in people:
        profit = means.taxed_profit(terms[person.part]) * path["prices"]
        is_small = (profit > 0) & (profit <= law["health.dependant_unregistered_limit"])
        if person.member.business_registered is None and (pays & is_small).any():
            other = _with(household, "members", person.member, business_registered=False)
            yield Supposed(f"{person.role}.business_registered", "registered", other)
        if person.member.disabled and person.member.severely_disabled is None and pays.any():
            other = _with(household, "members", person.member, severely_disabled=True)
            yield Supposed(f"{person.role}.severely_disabled", "not_severe", other)


def _of_subsidies(projection: Projection) -> Iterator[Supposed]:
    situation = projection.situation
    household, law, people = situation.facts.household, situation.facts.law, situation.people
    if means.is_rural(household) or situation.life.opening.of_kind("farmland"):
        own_account = [it for it in people if it.self_employed and it.age < law["national_pension.contribution_age"]]
        is_settled = any(it.member.registered_farmer for it in people)  # for the health premium, which takes only one
        for person in own_account or ([] if is_settled else people[:1]):
            if person.member.registered_farmer is None:
                other = _with(household, "members", person.member, registered_farmer=True)
                yield Supposed(f"{person.role}.registered_farmer", "no_farmer", other)
    for person in people:
        profit = projection.terms[person.part]["business"][: person.year_at(law["national_pension.contribution_age"])]
        _, under, months = law["national_pension.low_income_subsidy"]
        if person.record.subsidised_months_left is None and ((profit > 0) & (profit < 12 * under)).any():
            record = person.record.model_copy(update={"subsidised_months_left": months})
            other = _with(household, "members", person.member, national_pension=record)
            yield Supposed(f"{person.role}.national_pension.subsidised_months_left", "no_low_income_subsidy", other)


def _of_taxes(projection: Projection) -> Iterator[Supposed]:
    situation, path = projection.situation, projection.steady
    household, law, people = situation.facts.household, situation.facts.law, situation.people
    financial = max((path[it.part]["interest"] * path["prices"]).max() for it in people)
    has_stocks = situation.uncertainty.mix.stocks > 0
    if has_stocks and financial > law["tax.financial_threshold"]:
        if household.plan.korean_stock_share is None:
            other = _with_plan(household, korean_stock_share=1.0, high_dividend_share=1.0)
            yield Supposed("plan.korean_stock_share", "no_gross_up", other)
        elif household.plan.korean_stock_share and household.plan.high_dividend_share is None:
            yield Supposed(
                "plan.high_dividend_share", "no_high_dividends", _with_plan(household, high_dividend_share=1.0)
            )
    in_the_country = means.is_rural(household) or situation.life.opening.of_kind("farmland")
    for person in people:
        may_farm = in_the_country or person.member.registered_farmer
        if may_farm and person.self_employed and person.working_years and person.member.grows_crops is None:
            taken = person.grows_crops
            other = _with(household, "members", person.member, grows_crops=not taken)
            yield Supposed(f"{person.role}.grows_crops", "crops" if taken else "no_crops", other, taken)
        holds_one = situation.facts.held_by(person.role, {AccountKind.YELLOW_UMBRELLA})
        if holds_one and person.working_years and person.member.monthly_umbrella_payment is None:
            most = max(row[1] for row in law["savings.yellow_umbrella"]) // 12
            other = _with(household, "members", person.member, monthly_umbrella_payment=most)
            yield Supposed(f"{person.role}.monthly_umbrella_payment", "no_umbrella_payment", other)


def _region(projection: Projection) -> None:
    """A county's lower premium, or its stricter test. Many leave it open, so no other plan is laid out for it."""
    facts, path = projection.situation.facts, projection.steady
    household, law = facts.household, facts.law.floats
    if household.region is not None:
        return
    terms = projection.terms[: len(path)]
    is_regional = terms["own"]["employed"] + terms["spouse"]["employed"] + terms["continued_premium"] == 0
    relief = path["health_premium"] * is_regional * law["health.rural_relief"][0] * (household.in_township is None)
    large_city, *_, rural = law["basic_pension.property_allowance"]
    counted = np.clip(terms["property_above_allowance"] + (large_city - rural) / path["prices"], 0, large_city - rural)
    lost = path["basic_pension"] - np.maximum(_room(projection) - counted * law["basic_pension.property_yield"], 0)
    _note(projection, "region", "region", np.maximum(relief, lost * (counted > 0)))


def _room(projection: Projection) -> np.ndarray:
    """Under the threshold of 기초연금, a year. No more than that is paid."""
    path, law = projection.steady, projection.situation.facts.law.floats
    alone, couple = law["basic_pension.single_threshold"], law["basic_pension.couple_threshold"]
    threshold = np.where(path["own"]["alive"] * path["spouse"]["alive"], couple, alone)
    room: np.ndarray = 12 * (threshold - path["recognised_income"])
    return room


def _official_values(projection: Projection) -> None:
    """As with the region, no other plan is laid out."""
    situation, path = projection.situation, projection.steady
    rows, owned = situation.facts.household.properties or (), situation.life.opening.of_kind(*REAL_ESTATE)
    if not (guessed := {it.key: it for it in owned if rows[it.key].official_value is None and it.official}):
        return
    terms, law = projection.terms[: len(path)], situation.facts.law.floats
    off, whole = np.zeros((2, len(path)))
    for span, held in situation.spans:
        off[span] = _OFFICIAL_VALUE_OFF * sum(it.official for it in held.properties if it.key in guessed)
        whole[span] = sum(it.official for it in held.of_kind(*REAL_ESTATE))
    counted = np.clip(terms["property_above_allowance"] + off, 0, off) * law["basic_pension.property_yield"]
    of_age = sum(terms[it.part]["basic_age"] * path[it.part]["alive"] for it in situation.people)
    room, full = _room(projection), 12 * law["basic_pension.standard"] * of_age
    more, paid, less = (np.clip(room + it, 0, full) for it in (counted, 0, -counted))
    by_year = np.maximum(more - paid, paid - less) + terms["property_tax"] * off / np.maximum(whole, 1)
    dearest = max(guessed.values(), key=lambda it: it.official)
    name, share = (", ".join(it.name for it in guessed.values()), Unit.WORDS), (_OFFICIAL_VALUE_OFF, Unit.RATE)
    if by_year.max() >= WORTH_ASKING:
        place = f"properties[{dearest.key}].official_value"
        _note(projection, place, "official_value_matters", by_year, name=name, share=share)


def _foreign_shares(projection: Projection) -> None:
    situation, path = projection.situation, projection.steady
    plan, held = situation.facts.household.plan, situation.facts.accounts.values()
    if plan.foreign_stock_share is None and any(map(_may_hold_foreign_shares, held)):
        allowance, rate = stocks.terms_of_gains(situation.facts.law)
        gains = stocks.price_gains(situation.uncertainty.mix) * (1 - (plan.korean_stock_share or 0))
        taxed = (
            np.maximum(path[it.part]["interest"] * gains - allowance / path["prices"], 0) for it in situation.people
        )
        _note(projection, "plan.foreign_stock_share", "no_foreign_shares", rate * np.sum(list(taxed), 0))


def _may_hold_foreign_shares(account: Account) -> bool:
    """Korean tickers start with a digit."""
    all_korean = account.holdings and all(it.ticker and it.ticker[0].isdigit() for it in account.holdings)
    return account.kind is AccountKind.BROKERAGE and not all_korean


def _military_service(projection: Projection, person: Person) -> None:
    facts = projection.situation.facts
    if person.member.sex != "female" and person.record.military_months is None and person.pension.monthly:
        credit = credit_for_service(facts, person, facts.law, _USUAL_SERVICE_MONTHS)
        added = float(pension_options.added_pension(facts.law, credit.months, credit.income)) if credit else 0
        by_year = 12 * added * (projection.steady[person.part]["national"] > 0)
        _note(projection, f"{person.role}.national_pension.military_months", "no_military_credit", by_year)


def _death_benefits(projection: Projection) -> None:
    """Asked for where a survivor would live on one."""
    situation = projection.situation
    roles = [it.role for it in situation.people]
    for place, policy in enumerate(situation.facts.household.insurance or ()):
        if policy.death_benefit is None and "death" in (policy.covers or ()):
            last_year = situation.last_years[roles.index(situation.facts.owner(policy.owner))]
            drawn = situation["lifespan"] == "life_table" and len(roles) > 1
            name, taken = (policy.name, Unit.WORDS), (policy.surrender_value or 0, Unit.WON)
            survived = drawn or last_year < max(situation.last_years)
            situation.choices.assume(
                f"insurance[{place}].death_benefit", "no_death_benefit", ask=survived, name=name, taken=taken
            )
