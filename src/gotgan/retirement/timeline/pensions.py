"""Each person's pensions by year, and what they leave to a survivor."""

from bisect import bisect_right

import numpy as np
from dateutil.relativedelta import relativedelta

from gotgan.base.figures import Unit
from gotgan.base.validation import MAX_WON
from gotgan.household.model import OtherPension, age_on
from gotgan.law import InForce, national_pension, occupational, pension_options, remembered, tax
from gotgan.law.national_pension import Entitlement
from gotgan.law.scales import row_from
from gotgan.retirement.engine.layout import Terms
from gotgan.retirement.inputs.careers import LATE_RETIREMENT_AGE, still_accruing
from gotgan.retirement.inputs.entitlements import CAREER_FROM_AGE, taxable_share
from gotgan.retirement.inputs.people import SERVICE_YEARS, Person
from gotgan.retirement.inputs.situation import Situation

PAYOUT_YEARS = 20  # of a pension out of severance that names no end
_MILITARY_CHANGE_YEAR, _ENLISTS_AT = 2013, 23
_TAXED_FROM = 7_000_000  # a year: about what the deductions leave untaxed
_NEAR_THE_LINE = 0.8  # of one that is only estimated

# Exact arithmetic is slow, and a search asks the same of it hundreds of times.
_old_age_pension = remembered(national_pension.old_age_pension)
_severance_tax = remembered(tax.severance_tax)


def lay_out(situation: Situation, terms: Terms, opening: Terms, prices: np.ndarray) -> None:
    people = situation.people
    tested = [_national_pension(situation, person, terms[person.part]) for person in people]
    for person in people:
        for stream in person.member.other_pensions or ():
            _stream(situation, person, stream, terms[person.part], prices)
    if situation.facts.household.plan.law:
        for person in people:
            _refund(situation, person, terms)
            _note_taxed_share(situation, person, terms[person.part])
        _by_age(situation, terms)
        if len(people) > 1:
            for person, other, cut in zip(people, people[::-1], tested, strict=True):
                _while_the_spouse_lives(situation, person, other, terms, prices, cut)
                _once_bereaved(situation, person, other, terms, opening)


def start_age(situation: Situation, person: Person) -> int:
    """The claim age, put off while income bars an early pension, or until contributions have made the record."""
    law, age = situation.trace.law("national_pension"), person.claim_age
    if age < person.age:
        return age
    while situation.facts.household.plan.law and age < person.normal_age:
        if not national_pension.in_gainful_work(law, situation.tested_income(person)[person.year_at(age)]):
            break
        age += 1
    return age


def pension_drawn(situation: Situation, person: Person, age: int | None = None) -> float:
    """A month, when started at `age` or as planned."""
    age = age or start_age(situation, person)
    return _after(situation, person, 12 * (age - person.normal_age) - months_drawn(situation, person, age))


def months_drawn(situation: Situation, person: Person, age: int) -> int:
    """Of a pension that began on the last birthday and is now put off to that age. They earn no rise."""
    born, began = person.member.birth_date, person.record.start_age
    if not (born and began and person.normal_age <= began == person.age < age):
        return 0
    return relativedelta(situation.facts.on, born).months


def as_stated_once_deferred(situation: Situation, person: Person) -> int | None:
    """A household can say only when its pension starts, so this amount at the normal age allows for `months_drawn`."""
    if not (months_drawn(situation, person, person.claim_age) and (stated := person.record.expected_monthly)):
        return None
    in_full = _after(situation, person, 12 * (person.claim_age - person.normal_age))
    return round(stated * pension_drawn(situation, person) / in_full)


def _after(situation: Situation, person: Person, months_late: int) -> float:
    law = situation.trace.law("national_pension")
    if months_late > 0 and person.deferred_share < 1:
        whole = _old_age_pension(law, person.pension, 0)
        return float(pension_options.partial_deferral(law, whole, person.deferred_share, months_late).afterwards)
    return _old_age_pension(law, person.pension, months_late)


def _national_pension(situation: Situation, person: Person, mine: Terms) -> np.ndarray:
    """Returns the years in which the earnings test cuts it."""
    law, kept = situation.trace.law("national_pension"), 1 - situation["pension_cut"]
    age, pension = start_age(situation, person), mine["pension"]
    monthly, starts = pension_drawn(situation, person, age) * kept, person.year_at(age)
    pension[starts:] = 12 * monthly
    if age > person.normal_age and person.deferred_share < 1:
        whole = _old_age_pension(law, person.pension, 0) * kept
        starts = person.year_at(person.normal_age)
        pension[starts : person.year_at(age)] = (
            12 * pension_options.partial_deferral(law, whole, person.deferred_share, 0).meanwhile
        )
    for bought in situation.life.insured[person.role]:  # nothing is paid out while something is still paid in
        pension[: bought.year + (bought.year in situation.life.volunteering[person.role])] = 0
    mine["a_part"], mine["taxed_share"] = person.pension.a_part * kept, person.pension.taxable_share
    if monthly and person.draws_pension and person.claim_age != person.normal_age:
        drawn, place = (monthly, Unit.WON_PER_MONTH), f"{person.role}.national_pension"
        situation.choices.assume(place, "pension_as_drawn", age=(person.claim_age, Unit.AGE), drawn=drawn)
    cut = np.zeros(len(mine), bool)
    if not (monthly and situation.facts.household.plan.law):
        return cut
    tested_until = min(person.year_at(person.normal_age + law["national_pension.earnings_test_years"]), len(mine))
    for year, income in enumerate(situation.tested_income(person)[starts:tested_until].tolist(), starts):
        if national_pension.in_gainful_work(law, income):
            suspended = person.ages[year] < person.normal_age
            lost = (
                pension[year]
                if suspended
                else 12 * float(national_pension.earnings_cut(law, pension[year] / 12, income))
            )
            pension[year] -= lost
            cut[year] = lost > 0
            situation.earnings_cuts[person.role] = max(
                situation.earnings_cuts.get(person.role, 0), 0 if suspended else lost / 12
            )
    return cut


def _note_taxed_share(situation: Situation, person: Person, mine: Terms) -> None:
    """Only contributions from 2002 make a pension taxable. Where their share is a guess and bears tax, it is said."""
    law, last = situation.trace.law("national_pension"), mine[-1]
    guessed = last["taxed_occupational"] + last["pension"] * last["taxed_share"] * (person.record.history is None)
    if guessed > _TAXED_FROM and (share := taxable_share(law, person.birth_year)) < 1:
        place = f"{person.role}.national_pension.history"
        situation.choices.assume(place, "taxed_share", share=(round(share, 2), Unit.RATE))


def _refund(situation: Situation, person: Person, terms: Terms) -> None:
    if person.insured.refund:
        at_sixty = person.year_at(situation.facts.law["national_pension.contribution_age"])
        year = max([at_sixty, *(it.year + 1 for it in situation.life.insured[person.role])])
        situation.post("refund", person, terms["one_off"], year, person.insured.refund)


def _stream(situation: Situation, person: Person, stream: OtherPension, mine: Terms, prices: np.ndarray) -> None:
    law, lawful = situation.trace.law("other_income"), situation.facts.household.plan.law
    first_age, monthly = _terms_of(situation, person, stream, law)
    starts = person.year_at(first_age)
    years = slice(starts, len(mine) if stream.end_age is None else min(person.year_at(stream.end_age + 1), len(mine)))
    if not len(paid := mine[years]):
        return
    indexed = stream.kind not in ("private", "retirement") if stream.indexed is None else stream.indexed
    amounts = 12 * monthly * (np.ones(len(paid)) if indexed else prices[starts] / prices[years])
    # Where both are being paid already, the amounts stated have the overlap rules in them.
    match stream.kind:
        case "survivor" if lawful and person.pension.monthly and person.planned_claim_age >= person.age:
            _beside_ones_own(law, paid, amounts)
            situation.choices.assume(f"{person.role}.other_pensions", "survivor_overlap")
        case "survivor" | "occupational_survivor":
            if lawful and stream.kind != "survivor" and (own := _own_occupational_from(situation, person, law)):
                amounts[max(own - starts, 0) :] *= law.floats["occupational.overlap_share"]
            paid["untaxed_pension"] += amounts
        case "occupational" | "split":
            if lawful and stream.kind == "occupational":
                amounts -= _withheld(situation, person, stream, law, years, amounts)
            paid["occupational"] += amounts
            paid["split"] += amounts * (stream.kind == "split")
            paid["taxed_occupational"] += amounts * taxable_share(law, person.birth_year)
        case "retirement":
            paid["severance_stream_fixed"] += amounts * prices[years]
            if lawful:
                rates = _severance_rates(situation, person, stream, years)
                paid["severance_stream_tax_fixed"] += amounts * prices[years] * rates
        case _ if indexed:
            paid["private"] += amounts
        case _:
            paid["private_fixed"] += amounts * prices[years]
    situation.streams.append((person, stream, years, amounts))


def _terms_of(situation: Situation, person: Person, stream: OtherPension, law: InForce) -> tuple[int, float]:
    """(The age from which it is paid, a month.)"""
    first_age, monthly, place = stream.start_age or 0, float(stream.monthly), f"{person.role}.other_pensions"
    if not situation.facts.household.plan.law:
        return first_age, monthly
    if stream.kind == "split" and max(first_age, person.age) < person.normal_age:
        first_age = person.normal_age
        situation.choices.assume(place, "starts_by_law", name=(stream.name, Unit.WORDS), age=(first_age, Unit.AGE))
    if stream.kind != "occupational" or not person.earns:
        return first_age, monthly
    if person.work == "official" and still_accruing(stream, person.age):
        return _on_leaving(situation, person, stream, law)
    may_be_serving = person.work == "employee" and stream.scheme != "military" and person.age < LATE_RETIREMENT_AGE
    if stream.start_age is None and may_be_serving:
        situation.choices.assume(place, "paid_while_at_work", ask=True, name=(stream.name, Unit.WORDS))
    return first_age, monthly


def _on_leaving(situation: Situation, person: Person, stream: OtherPension, law: InForce) -> tuple[int, float]:
    """It follows the years served, and a start age that is the law's moves with the year of leaving."""
    leaves, planned = (max(it, person.age) for it in (person.retirement_age, person.planned_retirement_age))
    by_law, as_planned = (
        occupational.start_age(law, stream.scheme or "civil_service", person.birth_year + it, it) or it
        for it in (leaves, planned)
    )
    first_age = by_law if stream.start_age in (None, as_planned) else max(stream.start_age or 0, leaves)
    served = person.member.severance and person.member.severance.service_years
    began = person.age - served if served else min(CAREER_FROM_AGE, person.age - 1)
    monthly = stream.monthly * min((leaves - began) / max(person.planned_retirement_age - began, 1), 1)
    place, name, age = f"{person.role}.other_pensions", (stream.name, Unit.WORDS), (first_age, Unit.AGE)
    if (first_age, monthly) != (stream.start_age, stream.monthly):
        situation.choices.assume(place, "occupational_terms", name=name, age=age, paid=(monthly, Unit.WON_PER_MONTH))
    table_from = law["occupational.start_age_appointed_from"]
    appointed = person.birth_year + (began if served else occupational.YOUNGEST)
    if appointed < table_from and first_age not in (leaves, stream.start_age):
        situation.choices.assume(place, "appointed_early", ask=True, name=name, age=age, year=(table_from, Unit.YEAR))
    return first_age, monthly


def _own_occupational_from(situation: Situation, person: Person, law: InForce) -> int:
    """The year in which one starts that is not yet being paid, or else 0."""
    own = [it for it in person.member.other_pensions or () if it.kind == "occupational"]
    return min((person.year_at(_terms_of(situation, person, it, law)[0]) for it in own), default=0)


def _withheld(
    situation: Situation, person: Person, stream: OtherPension, law: InForce, years: slice, amounts: np.ndarray
) -> np.ndarray:
    """소득심사."""
    withheld, incomes = np.zeros(len(amounts)), situation.tested_income(person)[years]
    scheme = stream.scheme or "civil_service"
    for year in np.flatnonzero(incomes).tolist():
        withheld[year] = 12 * _income_test(law, scheme, amounts[year] / 12, incomes[year], stream.income_line)
    if scheme == "military" and stream.income_line is None and incomes.any():
        line = law["occupational.military_income_line"]
        if incomes.max() > _NEAR_THE_LINE * line:
            shown = {"name": (stream.name, Unit.WORDS), "line": (line, Unit.WON_PER_MONTH)}
            situation.choices.assume(f"{person.role}.other_pensions", "income_line", ask=True, **shown)
    if withheld.any():
        most = (withheld.max() / 12, Unit.WON_PER_MONTH)
        situation.choices.assume(f"{person.role}.other_pensions", "withheld", name=(stream.name, Unit.WORDS), most=most)
    return withheld


_income_test = remembered(occupational.withheld)


def _severance_rates(situation: Situation, person: Person, stream: OtherPension, years: slice) -> np.ndarray:
    """It is taken to be all severance, and bears a share of that tax, apart from other income."""
    law, first_age = situation.trace.law("deferred_tax"), stream.start_age or person.age
    length = PAYOUT_YEARS if stream.end_age is None else max(stream.end_age + 1 - first_age, 1)
    principal = max(12 * stream.monthly * length, 1)
    service = (person.member.severance and person.member.severance.service_years) or SERVICE_YEARS
    rate = sum(_severance_tax(law, principal, service)) / principal
    shown = {"name": (stream.name, Unit.WORDS), "principal": (principal, Unit.WON), "years": (service, Unit.YEARS)}
    situation.choices.assume(f"{person.role}.other_pensions", "severance_stream", ask=False, **shown)
    shares = law.floats["pension_account.severance_tax_share"]
    return np.array([rate * row_from(shares, age - first_age + 1)[1] for age in person.ages[years].tolist()])


def _beside_ones_own(law: InForce, paid: Terms, survivor: np.ndarray) -> None:
    share = law.floats["national_pension.overlap_share"]
    pairs = zip(paid["pension"].tolist(), survivor.tolist(), strict=True)
    paid["pension"], survivor[:] = zip(
        *(national_pension.with_survivor_pension(*it, share) for it in pairs), strict=True
    )
    paid["untaxed_pension"] += survivor


def _by_age(situation: Situation, terms: Terms) -> None:
    """기초연금, which an occupational pension bars for both spouses, and the personal deductions."""
    people, law = situation.people, situation.trace.law("income_tax")
    barred = any(it.kind.startswith("occupational") for person in people for it in person.member.other_pensions or ())
    for person in people:
        ages, mine = person.ages[: len(terms)], terms[person.part]
        mine["basic_age"] = (ages >= situation.trace.law("basic_pension")["basic_pension.start_age"]) & (not barred)
        elderly = ages >= law["tax.elderly_age"]
        mine["allowance_fixed"] = law["tax.basic_deduction"] + law["tax.elderly_deduction"] * elderly
        if person.member.disabled:
            mine["allowance_fixed"] += law["savings_terms.disabled_person"]
            situation.choices.assume(f"{person.role}.disabled", "disabled")


def _while_the_spouse_lives(
    situation: Situation, person: Person, other: Person, terms: Terms, prices: np.ndarray, cut: np.ndarray
) -> None:
    """The supplement, which stops with any cut for earnings, and the deduction."""
    mine, theirs, law = terms[person.part], terms[other.part], situation.trace.law("income_tax")
    supplement = situation.trace.law("national_pension")["national_pension.spouse_supplement"]
    if _holds_the_supplement(situation, person, other) and not (cut[0] or theirs["occupational"][0]):
        mine["pension"] = np.maximum(mine["pension"] - supplement, 0)
    mine["supplement"] = supplement * ((mine["pension"] > 0) & (theirs["pension"] + theirs["occupational"] == 0) & ~cut)
    taxable = (theirs["pension"] * other.pension.taxable_share + theirs["taxed_occupational"]) * prices
    earned = (theirs["taxed_pay"] + theirs["net_rent"]) * prices
    deductible = (earned <= law["tax.spouse_income_limit"]) & (taxable <= _most_pension_of_a_dependant(law))
    mine["spouse_allowance_fixed"] = theirs["allowance_fixed"] * deductible


def _holds_the_supplement(situation: Situation, person: Person, other: Person) -> bool:
    """Someone who has drawn it since the normal age states what is paid, with what is added for the spouse."""
    stated = situation.choices.stated(f"{person.prefix}pension_monthly")
    dependent = not other.pension.monthly or other.planned_claim_age > other.age
    return bool(stated and person.draws_pension and person.claim_age == person.normal_age and dependent)


def _once_bereaved(situation: Situation, person: Person, other: Person, terms: Terms, opening: Terms) -> None:
    """A death leaves a pension on the record up to then."""
    law, mine, theirs = situation.trace.law("survivor_pension"), terms[person.part], terms[other.part]
    if other.pension.monthly:
        still_to_come = other.insured.to_come[::-1].cumsum()[::-1][: len(terms) + 1].round().astype(int)
        drawing = np.concatenate([[other.draws_pension], np.maximum.accumulate(theirs["pension"]) > 0])
        drawn = pension_drawn(situation, other)
        due = _survivor_pensions(law, other.pension, drawn, tuple(still_to_come.tolist()), tuple(drawing.tolist()))
        due = 12 * due * (1 - situation["pension_cut"])
        opening[person.part]["survivor_due"], mine["survivor_next"] = due[0], due[1:]
        suspended = _survivor_suspended(situation, person, law, len(terms))
        mine["survivor_years"] = np.where(suspended, law["national_pension.survivor_first_years"], len(terms) + 1)
    has_own = mine["occupational"] > mine["split"]
    for stream in other.member.other_pensions or ():
        if stream.kind == "occupational":
            earlier = other.birth_year + _ENLISTS_AT < _MILITARY_CHANGE_YEAR
            alone, beside = (
                float(
                    occupational.survivor_share(
                        law, stream.scheme or "civil_service", has_own=it, served_before_july_2013=earlier
                    )
                )
                for it in (False, True)
            )
            mine["occupational_survivor"] += (
                12 * _terms_of(situation, other, stream, law)[1] * np.where(has_own, beside, alone)
            )


def _survivor_suspended(situation: Situation, person: Person, law: InForce, years: int) -> np.ndarray:
    """After its first years: while young and in gainful work, unless disabled or keeping a child."""
    young = person.ages[:years] < person.normal_age - law["national_pension.survivor_suspended_years"]
    suspended: np.ndarray = young & (situation.tested_income(person)[:years] > law["national_pension.a_value"])
    if suspended.any():
        children, last_age = situation.facts.household.children or (), law["national_pension.survivor_child_age"]
        suspended &= not (person.member.disabled or any(it.disabled for it in children))
        for born in (it.birth_date for it in children if it.birth_date):
            suspended &= np.arange(years) + age_on(born, situation.facts.on) >= last_age
    return suspended


@remembered
def _survivor_pensions(
    law: InForce, earned: Entitlement, drawn: float, to_come: tuple[int, ...], drawing: tuple[bool, ...]
) -> np.ndarray:
    def after(months_to_come: int, *, capped: bool) -> float:
        months = max(earned.months - months_to_come, 1)
        so_far = earned._replace(monthly=earned.monthly * months / earned.months, months=months)
        return float(national_pension.survivor_pension(law, so_far, drawn if capped else MAX_WON))

    amounts = {key: after(key[0], capped=key[1]) for key in {*zip(to_come, drawing, strict=True)}}
    return np.array([amounts[key] for key in zip(to_come, drawing, strict=True)])


@remembered
def _most_pension_of_a_dependant(law: InForce) -> int:
    rules, limit = law.rules("tax", tax.TaxRules, exact=False), law["tax.spouse_income_limit"]
    return bisect_right(range(MAX_WON), limit, key=lambda pension: tax.net_pension(rules, pension)) - 1
