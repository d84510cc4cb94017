"""What a rule means for one household. Each function yields nothing where the data does not decide it."""

from collections.abc import Callable, Iterator

from gotgan.base.figures import Figure, Phrasebook, Sentence, Unit
from gotgan.base.messages import Text
from gotgan.chat.rules.facts import Fact, Facts, Person, computed
from gotgan.chat.rules.figures import won
from gotgan.household.model import LIQUID_KINDS, Household
from gotgan.law import InForce, health, home_pension, national_pension, payroll, tax
from gotgan.law.scales import row_above, row_from

_say = Phrasebook(__file__, "circumstances.toml")

Notes = Iterator[Sentence]
NOTES: dict[str, Callable[[Facts], Notes]] = {}


def of(name: str, household: Household, law: InForce) -> Sentence | None:
    notes = list(NOTES[name](Facts(household, law)))
    return Sentence.join(" ", notes) if notes else None


def _note(function: Callable[[Facts], Notes]) -> Callable[[Facts], Notes]:
    NOTES[function.__name__.lstrip("_")] = function
    return function


def _who(person: Person) -> Text:
    return _say.text(f"who.{person.role}")


def _of(person: Person, name: str, value: float, unit: Unit = Unit.WON) -> Figure:
    return computed(name, value, person.source).figure(name, unit)


@_note
def _pension_age(facts: Facts) -> Notes:
    for it in facts.people:
        normal = computed("pension_age", it.pension_age, it.source, facts.law.source("national_pension.normal_age"))
        earliest = normal._replace(value=normal.value - facts.law["national_pension.shift_years"])
        key = "pension_age" if it.age < it.pension_age else "pension_age_reached"
        ages = {"age": normal.figure("pension_age", Unit.AGE)}
        if it.age < it.pension_age:
            ages["earliest"] = earliest.figure("earliest_age", Unit.AGE)
        yield _say(key, who=_who(it), **ages)


@_note
def _record(facts: Facts) -> Notes:
    needed = facts.law["national_pension.minimum_months"] // 12
    for it in facts.people:
        if (years := it.insured_years) is not None and years < needed:
            short = _of(it, "years_short", needed - years, Unit.YEARS)
            yield _say("record_short", who=_who(it), years=_of(it, "insured_years", years, Unit.YEARS), short=short)
        elif years:
            yield _say("record_enough", who=_who(it), years=_of(it, "insured_years", years, Unit.YEARS))


@_note
def _pension_amount(facts: Facts) -> Notes:
    for it in facts.people:
        if it.expected_pension:
            yield _say("pension_amount", who=_who(it), amount=_of(it, "expected_pension", it.expected_pension))


@_note
def _early(facts: Facts) -> Notes:
    for it in facts.people:
        if it.expected_pension and it.age < min(it.start_age, it.pension_age):
            yield _shifted("early", it, it.expected_pension, 12 * facts.law["national_pension.early_cut"])


@_note
def _deferral(facts: Facts) -> Notes:
    for it in facts.people:
        last = it.pension_age + facts.law["national_pension.shift_years"]
        if it.expected_pension and it.age >= last:
            yield _say("deferral_closed", who=_who(it))
        elif it.expected_pension and it.start_age >= it.pension_age:
            yield _shifted("deferral", it, it.expected_pension, 12 * facts.law["national_pension.deferral_rise"])
            yield _say("deferral_until", age=_of(it, "last_age", last, Unit.AGE))


def _shifted(key: str, person: Person, pension: int, share: float) -> Sentence:
    step = _of(person, key, round(pension * share))
    return _say(key, who=_who(person), amount=_of(person, "expected_pension", pension), step=step)


@_note
def _earnings(facts: Facts) -> Notes:
    law = facts.law
    for it in facts.people:
        if not (it.pension_at_start and it.pay):
            continue
        if it.age >= it.pension_age + law["national_pension.earnings_test_years"]:
            yield _say("earnings_over", who=_who(it))
        elif not any(held.monthly_rent_income for held in facts.real_estate):
            deducted = 0 if it.member.employment == "self_employed" else payroll.wage_deduction(law, 12 * it.pay) / 12
            cut = national_pension.earnings_cut(law, it.expected_pension or 0, it.pay - deducted)
            figures = {"pay": _of(it, "pay", it.pay), **({"cut": _of(it, "earnings_cut", cut)} if cut else {})}
            yield _say("earnings_cut" if cut else "earnings_uncut", who=_who(it), **figures)


@_note
def _survivor(facts: Facts) -> Notes:
    for it in facts.people if len(facts.people) > 1 else ():
        if it.pension_at_start and it.expected_pension and it.insured_years:
            earned = national_pension.Entitlement(it.expected_pension, 0, 12 * it.insured_years, 0)
            amount = national_pension.survivor_pension(facts.law, earned, it.pension_at_start)
            yield _say("survivor", who=_who(it), amount=_of(it, "survivor_pension", amount))


@_note
def _occupational(facts: Facts) -> Notes:
    for it in facts.people:
        for place, pension in enumerate(it.member.other_pensions or ()):
            if pension.kind == "occupational":
                scheme = _say.text(f"scheme.{pension.scheme or 'any'}")
                yield _say(
                    "occupational", who=_who(it), scheme=scheme, amount=_of(it, f"pension_{place}", pension.monthly)
                )


@_note
def _basic_pension(facts: Facts) -> Notes:
    if facts.has_occupational_pension:
        yield _say("basic_barred")
    elif income := facts.recognised_income():
        line = won("threshold", *facts.threshold)
        key = "basic_under" if income.value <= facts.threshold.value else "basic_over"
        yield _say(key, income=income.figure("recognised_income"), threshold=line)
        if (years := facts.law["basic_pension.start_age"] - max(it.age for it in facts.people)) > 0:
            yield _say("basic_later", age=facts.law.figure("basic_pension.start_age"))
            if (then := facts.years_on(years).recognised_income()) and then.value != income.value:
                key = "basic_then_under" if then.value <= facts.threshold.value else "basic_then_over"
                yield _say(key, income=then.figure("recognised_income_then"))


@_note
def _basic_pension_wage(facts: Facts) -> Notes:
    yield from _basic_pension(facts)
    if not facts.has_occupational_pension and (most := facts.full_pension_pay()):
        yield _say("basic_wage", most=most.figure("full_pension_pay"))


@_note
def _home_pension(facts: Facts) -> Notes:
    law, home, official = facts.law, facts.residence, facts.official_value(facts.homes)
    if not facts.people or facts.household.properties is None:
        return
    if not home:
        yield _say("no_residence")
    elif official and official.value > law["home_pension.official_value_limit"]:
        yield _say("home_too_dear", official=official.figure("official_value"))
    elif max(it.age for it in facts.people) < law["home_pension.start_age"]:
        yield _say("home_too_young")
    elif official and home.market_value:
        paid = home_pension.monthly_payment(law, min(it.age for it in facts.people), home.market_value)
        amount = computed("home_pension", paid, facts.rows("properties", [home]), law.source("home_pension.payments"))
        yield _say("home_pension", official=official.figure("official_value"), amount=amount.figure("home_pension"))


@_note
def _dependant(facts: Facts) -> Notes:
    """On the pensions that will be drawn, since most people ask before they start."""
    rules = facts.law.rules("health", health.HealthRules)
    if facts.household.employed_relative is False and not any(it.pay for it in facts.people):
        yield _say("no_relative")
        return
    for it in facts.people:
        interest, base = facts.interest(it.role), facts.property_tax_base(it.role)
        if it.pension_at_start is None or not (interest and base):
            continue
        pensions = 12 * (it.pension_at_start + it.other_pensions("occupational", "split", now=False))
        income = computed(
            "income", pensions + health.counted_financial_income(rules, interest.value), it.source, interest
        )
        passes = income.value <= rules.dependant_income_limit and health.passes_property_test(
            rules, income.value, base.value
        )
        figures = {"income": income.figure(f"{it.role}_income"), "base": base.figure(f"{it.role}_property_tax_base")}
        yield _say("dependant_within" if passes else "dependant_over", who=_who(it), **figures)
        if income.value > rules.dependant_income_limit and len(facts.people) > 1:
            yield _say("dependant_both")
            return
    if any(it.monthly_rent_income for it in facts.real_estate):
        yield _say("dependant_rent")


@_note
def _financial_income(facts: Facts) -> Notes:
    for it in facts.people:
        if (interest := facts.interest(it.role)) and interest.value:
            key = "interest_over" if interest.value > facts.law["tax.financial_threshold"] else "interest_under"
            yield _say(key, who=_who(it), interest=interest.figure(f"{it.role}_interest"))


@_note
def _deposits(facts: Facts) -> Notes:
    for person in facts.people:
        held = [it for it in facts.household.accounts or () if it.kind in LIQUID_KINDS and it.owner is person.role]
        if total := sum(it.balance or 0 for it in held):
            key = "deposits_over" if total > facts.law["savings.insured_deposit"] else "deposits_under"
            yield _say(key, who=_who(person), total=Fact(total, facts.rows("accounts", held)).figure("deposits"))


@_note
def _credit(facts: Facts) -> Notes:
    law = facts.law
    for it in facts.people:
        if it.pay and it.member.employment:
            table = "pension_account.credit_rate" + ("_on_wages" if it.member.employment == "employee" else "")
            rate = row_above(law[table], 12 * it.pay)[1] * (1 + law["tax.local_share"])
            most = computed("credit", rate * law["pension_account.credit_limit"], it.source, law.source(table))
            yield _say("credit", who=_who(it), rate=_of(it, "credit_rate", rate, Unit.RATE), most=won("credit", *most))


@_note
def _for_employees(facts: Facts) -> Notes:
    for it in facts.people:
        if it.member.employment == "self_employed":
            yield _say("for_employees", who=_who(it))


@_note
def _severance(facts: Facts) -> Notes:
    for it in facts.people:
        if (due := it.member.severance) and due.amount and due.service_years and not due.executive:
            years = due.service_years + max((it.member.retirement_age or it.age) - it.age, 0)
            total = sum(tax.severance_tax(facts.law, due.amount, years))
            figures = {"amount": _of(it, "severance", due.amount), "years": _of(it, "service_years", years, Unit.YEARS)}
            yield _say("severance", who=_who(it), tax=_of(it, "severance_tax", total), **figures)


@_note
def _homes(facts: Facts) -> Notes:
    if facts.homes and facts.homes_in_household > 1:
        yield _say("several_homes")
    elif facts.homes and (price := facts.homes[0].market_value):
        key = "home_over" if price > facts.law["gains.exempt_price"] else "home_under"
        yield _say(key, price=Fact(price, facts.rows("properties", facts.homes)).figure("market_value"))


@_note
def _holding(facts: Facts) -> Notes:
    if facts.homes and (official := facts.official_value(facts.homes)):
        sole = facts.homes_in_household == 1
        line = facts.law["holding.sole_home_deduction"][0] if sole else facts.law["holding.deduction"]
        owned = (
            sum((it.official_value or 0) * facts.share(it, person.role) for it in facts.homes)
            for person in facts.people
        )
        yield _say(
            "holding_over" if max(owned, default=0) > line else "holding_under",
            official=official.figure("official_value"),
        )


@_note
def _account_rate(facts: Facts) -> Notes:
    law = facts.law
    for it in facts.people[:1]:
        if it.age >= law["pension_account.access_age"]:
            rate = row_from(law["pension_account.rate_by_age"], it.age)[1] * (1 + law["tax.local_share"])
            yield _say("account_rate", age=_of(it, "age", it.age, Unit.AGE), rate=_of(it, "rate", rate, Unit.RATE))
