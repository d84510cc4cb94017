"""Each person's work, pensions, rent and deductions in the schedule."""

from bisect import bisect_right
from functools import lru_cache

import numpy as np

from gotgan.base.figures import Unit
from gotgan.base.validation import MAX_WON
from gotgan.law import InForce, national_pension, tax
from gotgan.retirement.engine.layout import UNLIMITED, Terms
from gotgan.retirement.inputs.entitlements import taxable_share
from gotgan.retirement.inputs.people import Person
from gotgan.retirement.inputs.situation import Situation

TAXABLE_RENT_SHARE = 0.5
_PUBLIC_STREAMS = {
    "occupational": "occupational",
    "survivor": "untaxed_pension",
    "occupational_survivor": "untaxed_pension",
}

# Exact arithmetic is slow, and a search asks the same of it hundreds of times.
_old_age_pension = lru_cache(256)(national_pension.old_age_pension)
_survivor_pension = lru_cache(256)(national_pension.survivor_pension)
_net_wage = lru_cache(256)(tax.net_wage)


def lay_out(situation: Situation, terms: Terms, prices: np.ndarray) -> None:
    facts, people = situation.facts, situation.people
    savings = sum(facts.savings.values())
    terms["premium_cap"] = UNLIMITED
    for person in people:
        mine = terms[person.part]
        _work(situation, person, terms, mine)
        _national_pension(situation, person, mine)
        _other_income(situation, person, mine, prices)
        mine["owns"] = facts.savings[person.member.role] / savings if savings else 1 / len(people)
    if facts.household.plan.law:
        _by_age(situation, terms)
        if len(people) > 1:
            _through_the_spouse(situation, people[0], people[1], terms, prices)
            _through_the_spouse(situation, people[1], people[0], terms, prices)


def net_monthly_pay(law: InForce, person: Person) -> float:
    """As the earnings test sees it. Pay that is unknown is taken to be just enough to bar an early pension."""
    if person.gross is None:
        return law.floats["national_pension.a_value"] + 1  # type: ignore[no-any-return]
    return person.gross if person.self_employed else _net_wage(law, person.gross * 12) / 12


def start_age(situation: Situation, person: Person) -> int:
    """The claim age, put off while gainful work bars an early pension."""
    law, age = situation.facts.law, person.claim_age
    if situation.facts.household.plan.law and age >= person.age:
        if person.earns and national_pension.in_gainful_work(law, net_monthly_pay(law, person)):
            age = max(age, min(person.retirement_age, person.normal_age))
        later_pay = _net_wage(law, person.later_income * 12) / 12
        if age >= person.retirement_age and national_pension.in_gainful_work(law, later_pay):
            age = max(age, min(person.later_until_age, person.normal_age))
    return age


def pension_drawn(situation: Situation, person: Person, age: int | None = None) -> float:
    """A month, when started at `age` or as planned."""
    months_late = 12 * ((age or start_age(situation, person)) - person.normal_age)
    return _old_age_pension(situation.facts.law, person.pension, months_late)


def _work(situation: Situation, person: Person, terms: Terms, mine: Terms) -> None:
    law, retires, self_employed = situation.facts.law, person.working_years, person.self_employed
    career, later = mine[:retires], mine[retires : person.year_at(person.later_until_age)]
    career["at_work"], career["employed"] = 1, not self_employed
    career["business" if self_employed else "wage"] = 12 * (person.gross or law["national_pension.a_value"])
    career["taxed_pay"] = 12 * net_monthly_pay(law, person)
    later["earnings"] = later["wage"] = 12 * person.later_income
    later["taxed_pay"] = _net_wage(law, 12 * person.later_income)
    mine["draws"][retires:] = 1
    if self_employed:  # the whole household's regional premium is already coming out of this pay
        terms["premium_cap"][:retires] = 0
    elif person.earns and person.gross:  # 임의계속가입
        kept = terms["premium_cap"][retires : retires + law["health.continuation_years"]]
        np.minimum(kept, person.gross * law.floats["health.rate"] * law.floats["health.employee_share"], out=kept)


def _national_pension(situation: Situation, person: Person, mine: Terms) -> None:
    law, kept = situation.facts.law, 1 - situation["pension_cut"]
    monthly, starts = pension_drawn(situation, person) * kept, person.year_at(start_age(situation, person))
    pension = mine["pension"]
    pension[starts:] = 12 * monthly
    mine["a_part"], mine["taxed_share"] = person.pension.a_part * kept, person.pension.taxable_share
    if monthly and person.claim_age < person.age and person.claim_age != person.normal_age:
        drawn, place = (monthly, Unit.WON_PER_MONTH), f"{person.member.role}.national_pension"
        situation.choices.assume(place, "pension_as_drawn", age=(person.claim_age, Unit.AGE), drawn=drawn)
    if not situation.facts.household.plan.law:
        return
    tested_until = person.year_at(person.normal_age + law["national_pension.earnings_test_years"])
    for year, pay in enumerate(mine["taxed_pay"][starts:tested_until] / 12, starts):
        if national_pension.in_gainful_work(law, pay):
            suspended = person.ages[year] < person.normal_age
            pension[year] -= 12 * (monthly if suspended else float(national_pension.earnings_cut(law, monthly, pay)))


def _other_income(situation: Situation, person: Person, mine: Terms, prices: np.ndarray) -> None:
    facts = situation.facts
    # Where both are being paid already, the amounts stated have the overlap rule in them.
    overlaps = facts.household.plan.law and person.pension.monthly and person.planned_claim_age >= person.age
    for stream in person.member.other_pensions or ():
        starts = person.year_at(stream.start_age or 0)
        paid = mine[starts : None if stream.end_age is None else person.year_at(stream.end_age + 1)]
        if not len(paid):
            continue
        if stream.kind == "survivor" and overlaps:
            _beside_ones_own(facts.law, paid, 12 * stream.monthly)
            situation.choices.assume(f"{person.member.role}.other_pensions", "survivor_overlap")
        elif public := _PUBLIC_STREAMS.get(stream.kind):
            worn = 1 if stream.indexed in (None, True) else prices[starts] / prices[starts : starts + len(paid)]
            paid[public] += 12 * stream.monthly * worn
        elif stream.indexed:
            paid["private"] += 12 * stream.monthly
        else:
            paid["private_fixed"] += 12 * stream.monthly * prices[starts]
    if person.member.other_pensions:
        mine["taxed_occupational"] = mine["occupational"] * taxable_share(facts.law, person.birth_year)
    if rent := facts.rents[person.member.role]:
        mine["rent"], mine["net_rent"] = 12 * rent, 12 * rent * TAXABLE_RENT_SHARE


def _beside_ones_own(law: InForce, paid: Terms, survivor: float) -> None:
    share = law.floats["national_pension.overlap_share"]
    own, kept = zip(
        *(national_pension.with_survivor_pension(it, survivor, share) for it in paid["pension"]), strict=True
    )
    paid["pension"] = own
    paid["untaxed_pension"] += kept


def _by_age(situation: Situation, terms: Terms) -> None:
    """기초연금, which an occupational pension bars for both spouses, and the personal deductions."""
    law, people = situation.facts.law, situation.people
    barred = any(it.kind.startswith("occupational") for person in people for it in person.member.other_pensions or ())
    for person in people:
        ages, mine = person.ages[: len(terms)], terms[person.part]
        mine["basic_age"] = (ages >= law["basic_pension.start_age"]) & (not barred)
        elderly = ages >= law["tax.elderly_age"]
        mine["allowance_fixed"] = law["tax.basic_deduction"] + law["tax.elderly_deduction"] * elderly


def _through_the_spouse(situation: Situation, person: Person, other: Person, terms: Terms, prices: np.ndarray) -> None:
    """The supplement and the deduction while the other lives, and the survivor's pensions after."""
    law, mine, theirs = situation.facts.law, terms[person.part], terms[other.part]
    public = theirs["pension"] + theirs["occupational"]
    mine["supplement"] = law["national_pension.spouse_supplement"] * ((mine["pension"] > 0) & (public == 0))

    drawn = pension_drawn(situation, other)
    survivor = float(_survivor_pension(law, other.pension, drawn)) * (1 - situation["pension_cut"])
    young = person.ages[: len(terms)] < person.normal_age - law["national_pension.survivor_suspended_years"]
    mine["survivor"] = 12 * survivor * ~(young & (mine["taxed_pay"] > 12 * law["national_pension.a_value"]))
    share = law.floats["national_pension.occupational_survivor_share"]
    mine["occupational_survivor"] = theirs["occupational"].max() * share

    taxable = (theirs["pension"] * other.pension.taxable_share + theirs["taxed_occupational"]) * prices
    earned = (theirs["taxed_pay"] + theirs["net_rent"]) * prices
    deductible = (earned <= law["tax.spouse_income_limit"]) & (taxable <= _most_pension_of_a_dependant(law))
    mine["spouse_allowance_fixed"] = theirs["allowance_fixed"] * deductible


@lru_cache(16)
def _most_pension_of_a_dependant(law: InForce) -> int:
    rules, limit = law.rules("tax", tax.TaxRules, exact=False), law["tax.spouse_income_limit"]
    return bisect_right(range(MAX_WON), limit, key=lambda pension: tax.net_pension(rules, pension)) - 1
