"""The benefits that are means-tested: 기초연금 and those of 기초생활보장."""

from collections.abc import Callable
from typing import Annotated, Literal, get_args

from pydantic import Field

from gotgan.base.validation import Age, Flag, Whole, Won
from gotgan.law import basic_pension, gifts, livelihood
from gotgan.law.book import InForce
from gotgan.law.calculators.registry import Amounts, Fields, Months, calculator, exactly, refuse
from gotgan.law.scales import floor10

Region = Literal["large_city", "city", "rural"]


class BasicPensionFields(Fields):
    """A couple's recognised income is that of both."""

    recognised_income: Won
    national_pension: Won = 0
    a_part: Won | None = None
    couple: Flag = False
    spouse_is_of_age: Flag | None = None
    spouse_national_pension: Won | None = None
    spouse_a_part: Won | None = None


class BasicPension(Amounts):
    monthly_won: int = Field(description="For the household")
    own_won: int | None = None
    spouse_won: int | None = None

    def wording(self) -> tuple[str, ...]:
        if not self.monthly_won:
            return ("nothing",)
        return ("result",) if self.own_won is None else ("both",) if self.spouse_won else ("one_of_two",)


def _is_a_couple(asked: BasicPensionFields) -> bool:
    return asked.couple or (asked.spouse_is_of_age, asked.spouse_national_pension) != (None, None)


@calculator(
    "basic-pension",
    couple=lambda _, asked: None if _is_a_couple(asked) else True,
    spouse_is_of_age=lambda _, asked: False if _is_a_couple(asked) else None,
)
def _basic_pension(law: InForce, asked: BasicPensionFields) -> BasicPension:
    rules, couple = law.rules("basic_pension", basic_pension.BasicPensionRules), _is_a_couple(asked)
    if couple and not asked.couple and "couple" in asked.model_fields_set:
        refuse("couple", "has_a_spouse")
    pensions = [(asked.national_pension, asked.a_part)]
    if couple and asked.spouse_is_of_age is not False:
        pensions.append((asked.spouse_national_pension or 0, asked.spouse_a_part))
    linked = [basic_pension.after_link(rules, it, exactly(it) / 2 if part is None else part) for it, part in pensions]
    whole = basic_pension.household_amount(rules, sum(linked), len(linked), 1 + couple, asked.recognised_income)
    own, spouse, *_ = (*(floor10(whole * it / sum(linked)) for it in linked), 0)
    if not couple:
        return BasicPension(monthly_won=own)
    return BasicPension(monthly_won=own + spouse, own_won=own, spouse_won=spouse)


class MeansFields(Fields):
    """Of both spouses together, apart from wages."""

    couple: Flag = False
    region: Region = "large_city"
    monthly_wage: Won = 0
    spouse_monthly_wage: Won = 0
    public_pension: Won = 0
    private_pension: Won = 0
    business_income: Won = 0
    financial_income: Won = 0
    official_price: Won = 0
    financial_assets: Won = 0
    debts: Won = Field(0, description="Loans from institutions, without overdrafts, card loans or deposits")
    tenant_deposit: Won = 0
    let_official_price: Won | None = None
    dear_cars_and_memberships: Won = 0
    childs_home_official_price: Won = 0
    given_away: Won = 0
    months_since_giving: Months = 0


class RecognisedIncome(Amounts):
    recognised_income_won: int
    from_property_won: int
    threshold_won: int

    def wording(self) -> tuple[str, ...]:
        return ("result", "within" if self.recognised_income_won <= self.threshold_won else "over")


def _is_within(law: InForce, asked: MeansFields) -> bool:
    return "within" in _recognised_income(law, asked).wording()


def _a_dear_car(law: InForce, asked: MeansFields) -> int | None:
    return law["basic_pension_terms.luxury_car"] if _is_within(law, asked) else None


def _a_childs_home(law: InForce, asked: MeansFields) -> int | None:
    return law["basic_pension_terms.child_home"] if not asked.official_price and _is_within(law, asked) else None


@calculator(
    "recognised-income",
    region="rural",
    dear_cars_and_memberships=_a_dear_car,
    childs_home_official_price=_a_childs_home,
)
def _recognised_income(law: InForce, asked: MeansFields) -> RecognisedIncome:
    rules = law.rules("basic_pension", basic_pension.BasicPensionRules)
    couple = asked.couple or bool(asked.spouse_monthly_wage)
    other = exactly(asked.public_pension + asked.private_pension + asked.business_income) / 12
    other += basic_pension.free_housing_income(law, asked.childs_home_official_price)
    income = basic_pension.counted_income(rules, asked.monthly_wage, exactly(asked.financial_income) / 12, other)
    income += basic_pension.counted_income(rules, asked.spouse_monthly_wage, 0, 0)
    held: float = asked.official_price - law["basic_pension.property_allowance"][get_args(Region).index(asked.region)]
    if asked.given_away:
        held += gifts.still_counted(law, asked.given_away, asked.months_since_giving, couple=couple)
    debts: float = asked.debts
    if asked.tenant_deposit:
        let = asked.let_official_price or refuse("let_official_price", "needed_with_a_deposit")
        if let > asked.official_price:
            refuse("let_official_price", "more_than_all_property")
        debts += min(asked.tenant_deposit, let * law["basic_pension.deposit_share"])
    from_property = basic_pension.property_income(rules, held, asked.financial_assets, debts)
    from_property += asked.dear_cars_and_memberships
    return RecognisedIncome(
        recognised_income_won=round(income + from_property),
        from_property_won=round(from_property),
        threshold_won=round(rules.couple_threshold if couple else rules.single_threshold),
    )


class LivelihoodFields(Fields):
    """Of all in the household together, apart from the spouses' wages."""

    monthly_benefits: Won
    age: Age = 65
    couple: Flag = False
    others_in_household: Annotated[Whole, Field(ge=0, le=livelihood.LARGEST_HOUSEHOLD - 2)] = 0
    area: livelihood.Area = "elsewhere"
    monthly_wage: Won = 0
    spouse_monthly_wage: Won = 0
    official_price: Won = Field(0, description="Of the home lived in")
    lease_deposit: Won = 0
    other_property: Won = 0
    financial_assets: Won = 0
    car_value: Won = 0
    debts: Won = 0

    @property
    def people(self) -> int:
        return 1 + (self.couple or bool(self.spouse_monthly_wage)) + self.others_in_household

    def income(
        self, law: InForce, earned: Callable[[InForce, float, int], float] = livelihood.counted_earnings
    ) -> float:
        """소득인정액."""
        means = livelihood.Means(
            self.official_price, self.lease_deposit, self.other_property, self.car_value, self.debts
        )
        test = livelihood.property_test(law, means, self.area)
        on_savings = max(self.financial_assets - test.free_savings, 0) * test.savings_yield
        wages = sum(earned(law, it, self.age) for it in (self.monthly_wage, self.spouse_monthly_wage))
        return self.monthly_benefits + wages + test.income + on_savings


class Livelihood(Amounts):
    monthly_won: int = Field(description="생계급여")
    passes_for_medical_aid: bool = Field(description="의료급여's test of the household itself")
    recognised_income_won: int
    threshold_won: int
    supporter_income_won: int
    supporter_property_won: int

    def wording(self) -> tuple[str, ...]:
        keys = ("result", "supporters") if self.monthly_won else ("nothing",)
        return (*keys, *["medical"] * self.passes_for_medical_aid)


@calculator("livelihood-benefit", area="seoul")
def _livelihood_benefit(law: InForce, asked: LivelihoodFields) -> Livelihood:
    income, standards = asked.income(law), livelihood.standards(law, asked.people)
    return Livelihood(
        monthly_won=_up_to_ten(max(standards.livelihood - income, 0)),
        passes_for_medical_aid=asked.income(law, livelihood.earnings_for_medical_aid) <= standards.medical,
        recognised_income_won=round(income),
        threshold_won=round(standards.livelihood),
        supporter_income_won=law["livelihood.supporter_income"],
        supporter_property_won=law["livelihood.supporter_property"],
    )


class TenantFields(LivelihoodFields):
    monthly_rent: Won = 0


class HousingBenefit(Amounts):
    monthly_won: int
    recognised_income_won: int
    threshold_won: int

    def wording(self) -> tuple[str, ...]:
        if self.recognised_income_won > self.threshold_won:
            return ("nothing",)
        return ("result",) if self.monthly_won else ("without_monthly_rent",)


@calculator("housing-benefit", area="seoul")
def _housing_benefit(law: InForce, asked: TenantFields) -> HousingBenefit:
    income, standards, paid = asked.income(law), livelihood.standards(law, asked.people), 0.0
    covered = livelihood.rent_covered(law, asked.monthly_rent, asked.lease_deposit, asked.area, asked.people)
    if covered and income <= standards.housing:
        paid = livelihood.housing_benefit(covered, income - standards.livelihood, *law["livelihood.rent_terms"][1:3])
    return HousingBenefit(
        monthly_won=_up_to_ten(paid), recognised_income_won=round(income), threshold_won=round(standards.housing)
    )


def _up_to_ten(won: float) -> int:
    return -floor10(-won)
