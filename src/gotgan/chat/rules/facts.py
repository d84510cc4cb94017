"""A household's facts as they stand today, each with its rows. What the data does not say is None, never zero."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from gotgan.base.figures import Figure, Source, Unit
from gotgan.household.model import LIQUID_KINDS, Household, Member, Property, Role
from gotgan.household.timeline.holdings import kind_of
from gotgan.household.timeline.stored import as_taxed
from gotgan.law import InForce, basic_pension, national_pension, payroll, rent
from gotgan.law.holding import only_home, tax_base
from gotgan.retirement.inputs.careers import still_accruing
from gotgan.retirement.timeline.means import in_full_today

_REGIONS = ("large_city", "city", "rural")  # in the order of the law's allowances


class Fact(NamedTuple):
    value: Any
    source: Source

    def figure(self, name: str, unit: Unit = Unit.WON) -> Figure:
        return Figure.of(name, self.value, unit, self.source)


def computed(name: str, value: Any, *facts: Fact | Source) -> Fact:
    return Fact(value, Source.computed(name, *(it.source if isinstance(it, Fact) else it for it in facts)))


class Person:
    def __init__(self, household: Household, member: Member, law: InForce) -> None:
        self.member, self.role, self._law = member, member.role, law
        self.source = Source.row("members", (household.members or ()).index(member))
        self.age, self.age_on_file = household.age_of(member, law.day), household.age_of(member, household.as_of)
        self.record, self.born = member.national_pension, member.born(household.as_of)

    @property
    def pension_age(self) -> int:
        """Read only when needed, since whatever is read of the law is cited."""
        return national_pension.normal_age(self._law, self.born.year)

    @property
    def start_age(self) -> int:
        return (self.record and self.record.start_age) or self.pension_age

    def fact(self, value: Any) -> Fact | None:
        return None if value is None else Fact(value, self.source)

    @property
    def expected_pension(self) -> int | None:
        return self.record.expected_monthly if self.record else None

    @property
    def insured_years(self) -> int | None:
        return self.record.insured_years if self.record else None

    @property
    def pension_at_start(self) -> float | None:
        late = 12 * (self.start_age - self.pension_age)
        return self.expected_pension and self.expected_pension * national_pension.timing_factor(self._law, late)

    @property
    def pension_drawn(self) -> float | None:
        return self.pension_at_start if self.age >= self.start_age else 0

    @property
    def pay(self) -> int | None:
        """A month, before tax."""
        return self._pay_at(self.age)

    def _pay_at(self, age: int) -> int | None:
        member = self.member
        if member.employment == "none" or age >= (member.retirement_age or age + 1):
            work = member.work_after_retirement
            return work.monthly_income if work and age <= (work.until_age or age) else 0
        return member.gross_monthly_income

    @property
    def work(self) -> payroll.Work:
        if self.member.employment == "self_employed":
            return "self_employed"
        is_in_service = any(still_accruing(it, self.age) for it in self.member.other_pensions or ())
        return "official" if is_in_service else "employee"

    @property
    def wage(self) -> int | None:
        """An employee's pay. The self-employed and officials have other insurances, and no statutory severance."""
        return self.last_pay if self.work == "employee" else None

    @property
    def last_pay(self) -> int | None:
        """That of the job on file, whenever it ends."""
        return self._pay_at(self.age_on_file) or None

    def other_pensions(self, *kinds: str, now: bool = True) -> int:
        return sum(
            it.monthly
            for it in self.member.other_pensions or ()
            if (not kinds or it.kind in kinds)
            and (not now or (it.start_age or 0) <= self.age <= (it.end_age or self.age))
        )


class Facts:
    def __init__(self, household: Household, law: InForce) -> None:
        self.household, self.law = household, law
        self.people = [Person(household, it, law) for role in Role if (it := household.member(role))]

    def years_on(self, years: int) -> "Facts":
        """With the pay and pensions of that time, and today's property and law."""
        later = Facts(self.household, self.law)
        for person in later.people:
            person.age += years
        return later

    def person(self, role: Role) -> Person | None:
        return next((it for it in self.people if it.role is role), None)

    def rows(self, section: str, items: Iterable[Any] | None = None) -> Source:
        every = getattr(self.household, section, None) or ()
        positions = [place for place, it in enumerate(every) if items is None or it in items]
        return Source.row(section, *positions) if positions else Source.row("household")

    @property
    def real_estate(self) -> list[Property]:
        return [it for it in self.household.properties or () if it.kind in ("home", "real_estate")]

    @property
    def homes(self) -> list[Property]:
        return [it for it in self.real_estate if kind_of(it) in (None, "housing")]

    @property
    def homes_in_household(self) -> int:
        """As the taxes count them: with those of relatives in the same 세대."""
        return len(self.homes) + (self.household.relatives_homes or 0)

    @property
    def residence(self) -> Property | None:
        return next((it for it in self.real_estate if it.kind == "home"), None)

    def share(self, held: Property, role: Role) -> float:
        return 0.5 if held.joint else float(held.owner is role)

    def official_value(self, held: list[Property]) -> Fact | None:
        if self.household.properties is None or any(it.official_value is None for it in held):
            return None
        return Fact(sum(it.official_value or 0 for it in held), self.rows("properties", held))

    def property_tax_base(self, role: Role | None = None) -> Fact | None:
        if not self.official_value(self.real_estate):
            return None
        taxed, rows = as_taxed(self.household, self.law), self.household.properties or ()
        sole = only_home(self.law, [it for it in taxed.values() if it.kind == "housing"])
        bases = (
            tax_base(self.law, it, sole_home=it is sole) * (self.share(rows[place], role) if role else 1)
            for place, it in taxed.items()
        )
        return computed("property_tax_base", sum(bases), self.rows("properties", self.real_estate))

    def rental_income(self, role: Role) -> float:
        """A year's 사업소득금액 from that person's part of the rents and deposits."""
        lettings = [
            rent.Letting(
                yearly_rent=12 * (it.monthly_rent_income or 0),
                deposit=it.tenant_deposit or 0,
                official=it.official_value or 0,
                kind="housing" if it in self.homes else "commercial",
                share=self.share(it, role),
                floor_area_m2=it.floor_area_m2,
                registered=bool(it.registered_rental),
                costs=it.deductible_costs or 0,
            )
            for it in self.real_estate
        ]
        if not any(it.yearly_rent or it.deposit for it in lettings):
            return 0
        return rent.rental_income(self.law, rent.receipts(self.law, lettings)).total

    def interest(self, role: Role | None = None) -> Fact | None:
        """A year's, on deposits whose rate is known. Dividends are not in the data, so the truth is no less."""
        if self.household.accounts is None:
            return None
        earning = [
            it for it in self.household.accounts if it.kind in LIQUID_KINDS and it.rate and role in (None, it.owner)
        ]
        total = sum((it.balance or 0) * float(it.rate or 0) for it in earning)
        return computed("interest", total, self.rows("accounts", earning))

    @property
    def has_occupational_pension(self) -> bool:
        return any(it.other_pensions("occupational", "occupational_survivor", now=False) for it in self.people)

    def recognised_income(self, own_pay: float | None = None) -> Fact | None:
        """소득인정액 on today's income and property. `own_pay` stands in for the first member's."""
        household, law, official = self.household, self.law, self.official_value(self.real_estate)
        if not (official and self.people and household.region) or household.accounts is None or household.loans is None:
            return None
        if None in (*(it.balance for it in household.accounts), *(it.balance for it in household.loans)):
            return None
        rules = law.rules("basic_pension", basic_pension.BasicPensionRules)
        income = sum(it.monthly_rent_income or 0 for it in self.real_estate) * (1 - law["rent.usual_expense_share"])
        for person in self.people:
            pay = own_pay if own_pay is not None and person.role is Role.SELF else person.pay
            if pay is None or person.pension_drawn is None:
                return None
            wage = 0 if person.member.employment == "self_employed" else pay
            interest = (self.interest(person.role) or Fact(0, person.source)).value / 12
            income += basic_pension.counted_income(
                rules, wage, interest, pay - wage + person.pension_drawn + person.other_pensions()
            )
        others = sum(it.market_value or 0 for it in household.properties or () if it not in self.real_estate)
        allowance = law["basic_pension.property_allowance"][_REGIONS.index(household.region)]
        financial = sum(it.balance or 0 for it in household.accounts if it.kind != "dc")
        financial += sum(it.surrender_value or 0 for it in household.insurance or ())
        debts = sum(it.balance or 0 for it in household.loans if it.kind not in ("overdraft", "card"))
        share = law["basic_pension.deposit_share"]
        debts += max(
            (min(it.tenant_deposit or 0, (it.official_value or 0) * share) for it in self.real_estate), default=0
        )
        in_full = [it for it in household.properties or () if in_full_today(law, it)]
        income += sum(it.official_value or it.market_value or 0 for it in in_full)
        income += basic_pension.free_housing_income(law, household.childs_home_value or 0)
        income += basic_pension.property_income(rules, official.value + others - allowance, financial, debts)
        sections = (self.rows(it) for it in ("members", "accounts", "properties", "loans"))
        return computed("recognised_income", income, *sections, law.source("basic_pension.property_yield"))

    @property
    def threshold(self) -> Fact:
        name = f"basic_pension.{'couple' if len(self.people) > 1 else 'single'}_threshold"
        return Fact(self.law[name], self.law.source(name))

    def full_pension_pay(self) -> Fact | None:
        """The first member's highest wage at which the basic pension is not tapered."""
        if not (unpaid := self.recognised_income(own_pay=0)):
            return None
        law, people = self.law, len(self.people)
        due = law["basic_pension.standard"] * people * (1 - law["basic_pension.couple_cut"] * (people > 1))
        room = self.threshold.value - due - unpaid.value
        most = law["basic_pension.wage_allowance"] + room / law["basic_pension.wage_share"]
        return computed("full_pension_pay", most, unpaid, self.threshold) if room >= 0 else None
