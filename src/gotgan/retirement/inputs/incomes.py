"""Each person's part of the schedule: pay, pensions, deductions and the pension account."""

from functools import lru_cache
from typing import Any

import numpy as np

from gotgan.figures import Unit
from gotgan.household.model import PENSION_KINDS, age_on
from gotgan.law import InForce, national_pension, pension_account, tax
from gotgan.law.scales import row_from
from gotgan.retirement.inputs.people import TAKE_HOME_SHARE, Person
from gotgan.retirement.inputs.situation import Situation

Terms = Any  # an array of TERMS, or one person's part of it

PARTS = ("own", "spouse")
TAXABLE_RENT_SHARE = 0.5
_NO_LIMIT = 1e30
_LONGEST = 256  # more than any age, or count of years

# Exact arithmetic is slow, and a search asks the same of it hundreds of times.
_severance_tax = lru_cache(256)(tax.severance_tax)
_old_age_pension = lru_cache(256)(national_pension.old_age_pension)
_survivor_pension = lru_cache(256)(national_pension.survivor_pension)
_net_wage = lru_cache(256)(tax.net_wage)


def lay_out(situation: Situation, terms: Terms, opening: Any, prices: np.ndarray) -> None:
    facts, people = situation.facts, situation.people
    savings = sum(facts.savings.values())
    terms["premium_cap"] = _NO_LIMIT
    for person, part in zip(people, PARTS, strict=False):
        mine, role = terms[part], person.member.role
        _work(situation, person, terms, mine)
        _national_pension(situation, person, mine)
        _other_income(situation, person, mine, prices)
        _pension_account(situation, person, terms, mine, opening[part], prices)
        mine["owns"] = facts.savings[role] / savings if savings else 1 / len(people)
    if facts.household.plan.law:
        _entitlements(situation, terms, prices)
    _pay(situation, terms)


def net_monthly_pay(law: InForce, person: Person) -> float:
    """As the earnings test sees it. Pay that is unknown is taken to be just enough to bar an early pension."""
    if person.gross is None:
        return law.floats["national_pension.a_value"] + 1  # type: ignore[no-any-return]
    return person.gross if person.member.employment == "self_employed" else _net_wage(law, person.gross * 12) / 12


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
    law, retires = situation.facts.law, person.year_at(person.retirement_age) * person.earns
    self_employed = person.member.employment == "self_employed"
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
    if not situation.facts.household.plan.law:
        return
    tested_until = person.year_at(person.normal_age + law["national_pension.earnings_test_years"])
    for year, pay in enumerate(mine["taxed_pay"][starts:tested_until] / 12, starts):
        if national_pension.in_gainful_work(law, pay):
            suspended = person.ages[year] < person.normal_age
            pension[year] -= 12 * (monthly if suspended else float(national_pension.earnings_cut(law, monthly, pay)))


def _other_income(situation: Situation, person: Person, mine: Terms, prices: np.ndarray) -> None:
    for stream in person.member.other_pensions or ():
        starts = person.year_at(stream.start_age)
        paid = mine[starts : None if stream.end_age is None else person.year_at(stream.end_age + 1)]
        public = {"occupational": "occupational", "survivor": "untaxed_pension"}.get(stream.kind)
        if not len(paid):
            continue
        if public:
            worn = 1 if stream.indexed in (None, True) else prices[starts] / prices[starts : starts + len(paid)]
            paid[public] += 12 * stream.monthly * worn
        elif stream.indexed:
            paid["private"] += 12 * stream.monthly
        else:
            paid["private_fixed"] += 12 * stream.monthly * prices[starts]
    if rent := sum(it.monthly_rent for it in situation.facts.estates if it.owner is person.member.role):
        mine["rent"], mine["net_rent"] = 12 * rent, 12 * rent * TAXABLE_RENT_SHARE


def _pension_account(
    situation: Situation, person: Person, terms: Terms, mine: Terms, opening: Any, prices: np.ndarray
) -> None:
    facts, years = situation.facts, len(terms)
    law, taxed = facts.law, facts.household.plan.law
    retires = person.year_at(person.retirement_age) * person.earns
    if person.dc_balance and person.gross and person.member.employment != "self_employed":
        mine["deposit"][:retires] = person.gross * terms["length"][:retires]  # the employer's twelfth of a year's pay
    deferred = person.dc_balance + mine["deposit"].sum()
    tax_rate = 0.0
    if taxed and (total := (deferred + person.severance) * prices[min(retires, years - 1)]):
        tax_rate = sum(_severance_tax(law, round(total), person.service_years)) / total
    if situation[f"{person.prefix}severance_as"] == "pension":
        mine["deposit"][retires : retires + 1] += person.severance
    else:
        terms["one_off"][retires : retires + 1] += person.severance
        terms["severance_tax"][retires : retires + 1] += person.severance * tax_rate
    mine["deposit_tax"] = mine["deposit"] * tax_rate
    opening["account"] = facts.pension_accounts[person.member.role]
    opening["severance_fixed"], opening["deferred_tax_fixed"] = person.dc_balance, person.dc_balance * tax_rate
    if not taxed:
        mine["limit_share"] = 1
        return

    if opening["account"] > person.dc_balance:
        situation.choices.assume("accounts", "pension_accounts")
    ages, (limit_shares, rates, severance_shares) = person.ages[:years], _account_tables(law)
    first_age, head_start = law["pension_account.access_age"], 0
    accounts = facts.held_by(person.member.role, PENSION_KINDS)
    if opened := min((it.opened for it in accounts if it.opened), default=None):
        head_start = pension_account.head_start(law, opened)
        if all(it.opened for it in accounts) and not (person.severance or person.dc_balance):
            held_at = age_on(person.member.born(facts.household.as_of), opened) + law["pension_account.holding_years"]
            first_age = max(first_age, held_at)
    elif not accounts and person.earns:  # the account is opened to take the severance
        first_age = max(first_age, person.retirement_age)
    mine["limit_share"] = limit_shares[(ages - first_age + 1 + head_start) * (ages >= first_age)]
    mine["rate_for_age"] = rates[ages]
    mine["severance_tax_share"] = severance_shares[
        np.maximum(ages - max(first_age, ages[min(retires, years - 1)]), 0) + 1
    ]


@lru_cache(16)
def _account_tables(law: InForce) -> np.ndarray:
    """The limit by pension year, the rate by age, and the share of severance tax by payment year."""
    by_age, by_year = law["pension_account.rate_by_age"], law["pension_account.severance_tax_share"]
    rows = [
        (pension_account.limit_share(law, n), row_from(by_age, n)[1], row_from(by_year, n)[1]) for n in range(_LONGEST)
    ]
    return np.array(rows, dtype=np.float64).T


def _entitlements(situation: Situation, terms: Terms, prices: np.ndarray) -> None:
    """What the law grants unasked, some of it on account of the other spouse."""
    law, people, years = situation.facts.law, situation.people, len(terms)
    occupational = any(it.kind == "occupational" for person in people for it in person.member.other_pensions or ())
    for person, part in zip(people, PARTS, strict=False):
        ages, mine = person.ages[:years], terms[part]
        mine["basic_age"] = (ages >= law["basic_pension.start_age"]) & (not occupational)
        mine["allowance_fixed"] = law["tax.basic_deduction"] + law["tax.elderly_deduction"] * (
            ages >= law["tax.elderly_age"]
        )
    if len(people) == 1:
        return
    rules = law.rules("tax", tax.TaxRules, exact=False)
    for (person, other), parts in zip((people, people[::-1]), (PARTS, PARTS[::-1]), strict=True):
        mine, theirs = terms[parts[0]], terms[parts[1]]
        public = theirs["pension"] + theirs["occupational"]
        mine["supplement"] = law["national_pension.spouse_supplement"] * ((mine["pension"] > 0) & (public == 0))

        drawn = pension_drawn(situation, other)
        survivor = float(_survivor_pension(law, other.pension, drawn)) * (1 - situation["pension_cut"])
        young = person.ages[:years] < person.normal_age - law["national_pension.survivor_suspended_years"]
        mine["survivor"] = 12 * survivor * ~(young & (mine["taxed_pay"] > 12 * law["national_pension.a_value"]))
        share = law.floats["national_pension.occupational_survivor_share"]
        mine["occupational_survivor"] = theirs["occupational"].max() * share

        # The other's income only ever grows in nominal terms once their pension starts, so the loop ends early.
        taxable = (theirs["pension"] * other.pension.taxable_share + theirs["occupational"]) * prices
        deductible = (theirs["taxed_pay"] + theirs["net_rent"]) * prices <= law["tax.spouse_income_limit"]
        for year in np.flatnonzero(taxable):
            if tax.net_pension(rules, float(taxable[year])) > law["tax.spouse_income_limit"]:
                deductible[year:] = False
                break
        mine["spouse_allowance_fixed"] = theirs["allowance_fixed"] * deductible


def _pay(situation: Situation, terms: Terms) -> None:
    """Each earner's pay covers their share of the costs and of the saving, for as long as they work."""
    facts, choices = situation.facts, situation.choices
    earners = [(person, terms[part]) for person, part in zip(situation.people, PARTS, strict=False) if person.earns]
    if not earners:
        return
    saving = 12 * situation["monthly_saving"]
    if _lives_on_pay(situation):
        person, mine = earners[0]
        mine["earnings"] += mine["at_work"] * (12 * (person.gross or 0) * TAKE_HOME_SHARE + saving)
        choices.assume("plan.monthly_saving", "lives_on_pay", share=(TAKE_HOME_SHARE, Unit.RATE))
        return

    weights = [person.gross or 0 for person, _ in earners]
    if not all(weights):
        weights = [1] * len(earners)
        if len(earners) > 1:
            choices.assume("members", "equal_shares")
    unearned = _already_received(situation, terms)
    for weight, (_, mine) in zip(weights, earners, strict=True):
        share = mine["covered"] = mine["at_work"] * (weight / sum(weights))
        mine["earnings"] += share * (saving - unearned)
        mine["earnings_fixed"] = share * 12 * facts.loans.usual_monthly
    terms["may_borrow"][: situation.years - 1] = np.prod([mine["at_work"] for _, mine in earners], axis=0)[
        : situation.years - 1
    ]


def _lives_on_pay(situation: Situation) -> bool:
    """With one spouse retired and nothing being saved, there is no sign that the other's pay covers the costs."""
    seen, household = situation.facts.observed, situation.facts.household
    working = [person for person in situation.people if person.earns]
    retired = [it for it in situation.people if not it.earns and it.member.retirement_age is not None]
    saves = household.plan.monthly_saving
    if saves is None and seen.income and seen.spending:
        saves = seen.income.won > seen.spending.won
    return bool(retired and working[0].gross and not saves)


def _already_received(situation: Situation, terms: Terms) -> float:
    """Pensions and rent that are being received today, and so are already counted in today's saving."""
    total = 0.0
    for person, part in zip(situation.people, PARTS, strict=False):
        first = terms[part][0]
        total += sum(first[name] for name in ("occupational", "untaxed_pension", "private", "private_fixed", "rent"))
        if person.planned_claim_age <= person.age:
            total += 12 * pension_drawn(situation, person, person.planned_claim_age)
    return total
