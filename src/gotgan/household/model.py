"""The household file. A section left out is unknown; an empty list means none."""

from datetime import date
from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from gotgan.base.messages import Catalog
from gotgan.base.validation import Age, Area, Day, Flag, Input, Month, Name, Rate, Refusal, SignedWon, Whole, Won
from gotgan.household.plan import Plan, Share
from gotgan.law import livelihood
from gotgan.law.home_pension import Dwelling
from gotgan.law.property import Location, PropertyType, Way

_text = Catalog(__file__)

MAX_ROWS = 500  # in each section
MAX_MONTHS = 1_200
# The sections that list what is owned or owed, and the field that holds each row's value.
HOLDINGS = {"accounts": "balance", "properties": "market_value", "loans": "balance", "insurance": "surrender_value"}

Year = Annotated[Whole, Field(ge=1950, le=2200)]


class Role(StrEnum):
    SELF = "self"
    SPOUSE = "spouse"


class Sex(StrEnum):
    MALE = "male"
    FEMALE = "female"


class Origin(Input):
    """Where in the user's file a row was read."""

    file: Name
    sheet: Name | None = None
    row: Whole | None = None


class Row(Input):
    origin: Origin | None = None


class ContributionPeriod(Input):
    """Years in 국민연금 at one income (기준소득월액, in today's won)."""

    first_year: Annotated[Whole, Field(ge=1988, le=2200)]
    months: Annotated[Whole, Field(ge=1, le=720)]
    monthly_income: Won


class NationalPension(Input):
    expected_monthly: Won | None = Field(None, description="At the normal age, in today's won; 0 for none")
    assumes_paying_to_60: Flag | None = Field(
        None, description="As the service's estimate does, and not the work planned"
    )
    start_age: Annotated[Age, Field(ge=55, le=70)] | None = None
    insured_years: Annotated[Whole, Field(ge=0, le=60)] | None = None
    history: Annotated[tuple[ContributionPeriod, ...], Field(max_length=100)] | None = None
    back_payable_months: Annotated[Whole, Field(ge=0, le=720)] | None = Field(None, description="Open to 추납")
    deferred_share: Share | None = Field(None, description="The part put off until a late `start_age`; all if left out")
    military_months: Annotated[Whole, Field(ge=0, le=60)] | None = Field(None, description="As a conscript; 0 for none")
    discharged_on: Day | None = None
    subsidised_months_left: Annotated[Whole, Field(ge=0, le=12)] | None = Field(
        None, description="Of a low-income regional member's subsidy, which will be claimed"
    )


class Severance(Input):
    """퇴직금 still to be received. Leave out what a `dc` account already holds."""

    amount: Won | None = Field(None, description="Expected at retirement, in today's won")
    service_years: Annotated[Whole, Field(ge=0, le=60)] | None = Field(None, description="Served up to `as_of`")
    taken_as: Literal["lump_sum", "pension"] | None = None
    monthly_ordinary_wage: Won | None = Field(None, description="통상임금, where the amount is left out")
    executive: Flag | None = Field(None, description="임원, whose severance is taxed as pay above a limit")


class OtherPension(Row):
    """A payout stream other than one's own 국민연금. A pension counts as a balance or as a stream, never both."""

    name: Name
    kind: Literal["occupational", "survivor", "occupational_survivor", "split", "retirement", "private"] = Field(
        "private",
        description="`occupational`: 공무원, 사학 or 군인연금. `survivor`, `split`: 유족 and 분할연금 (국민연금)",
    )
    scheme: Literal["civil_service", "private_school", "military"] | None = None
    monthly: Won = Field(description="In today's won")
    start_age: Age | None = Field(None, description="Already being paid if left out")
    end_age: Age | None = Field(None, description="The last age at which it is paid; for life if left out")
    indexed: Flag | None = Field(None, description="Rises with prices; by default only public pensions do")
    income_line: Won | None = Field(None, description="Other income a month above which an occupational one is cut")


class Work(Input):
    """Work after retirement."""

    monthly_income: Won
    until_age: Age | None = None


class Member(Row):
    role: Role
    birth_date: Day | None = None
    age: Age | None = Field(None, description="Age on `as_of`, where the birth date is not known")
    sex: Sex | None = None
    retirement_age: Annotated[Age, Field(ge=15, le=100)] | None = None
    gross_monthly_income: Won | None = None
    employment: Literal["employee", "self_employed", "none"] | None = None
    national_pension: NationalPension | None = None
    severance: Severance | None = None
    other_pensions: Annotated[tuple[OtherPension, ...], Field(max_length=50)] | None = None
    work_after_retirement: Work | None = None
    pension_contribution: Won | None = Field(
        None, description="A month into 연금저축 and IRP; part of `monthly_saving`"
    )
    monthly_umbrella_payment: Won | None = Field(None, description="Into 노란우산; part of `monthly_saving`")
    business_registered: Flag | None = Field(None, description="사업자등록, for any business income")
    registered_farmer: Flag | None = Field(None, description="농어업인, who claims the subsidies of their premiums")
    grows_crops: Flag | None = Field(None, description="The self-employed income is from crops, which are not taxed")
    disabled: Flag | None = None
    severely_disabled: Flag | None = Field(None, description="For someone `disabled`: registered as 심한 장애")

    @model_validator(mode="after")
    def _has_an_age(self) -> Self:
        if self.birth_date is None and self.age is None:
            raise Refusal(_text("member_needs_age"))
        return self

    def born(self, as_of: date) -> date:
        """The birth date or, where only the age is known, the middle of the twelve months that fit it."""
        if self.birth_date:
            return self.birth_date
        year, month = divmod((as_of.year - (self.age or 0)) * 12 + as_of.month - 7, 12)
        return date(year, month + 1, min(as_of.day, 28))


def age_on(born: date, day: date) -> int:
    """만 나이."""
    return day.year - born.year - ((day.month, day.day) < (born.month, born.day))


class AccountKind(StrEnum):
    CHECKING = "checking"
    SAVINGS = "savings"
    TIME_DEPOSIT = "time_deposit"
    INSTALLMENT_SAVINGS = "installment_savings"
    BROKERAGE = "brokerage"
    ISA = "isa"
    PENSION_SAVINGS = "pension_savings"
    IRP = "irp"
    DC = "dc"
    YELLOW_UMBRELLA = "yellow_umbrella"  # 노란우산공제


LIQUID_KINDS = frozenset(
    {AccountKind.CHECKING, AccountKind.SAVINGS, AccountKind.TIME_DEPOSIT, AccountKind.INSTALLMENT_SAVINGS}
)
PENSION_KINDS = frozenset({AccountKind.PENSION_SAVINGS, AccountKind.IRP, AccountKind.DC})


class Holding(Row):
    name: Name
    owner: Role = Role.SELF


class Position(Input):
    """Shares or units of one security. Their value is part of the account's balance."""

    name: Name
    ticker: Annotated[str, Field(pattern=r"^[0-9A-Z][0-9A-Z.\-]{0,11}$", examples=["005930", "AAPL"])] | None = None
    quantity: Annotated[float, Field(ge=0, le=10**12)] | None = None
    value: Won | None = Field(None, description="평가금액")
    cost: Won | None = Field(None, description="매입금액")


class Account(Holding):
    kind: AccountKind
    balance: Won | None = Field(None, description="Unknown if left out. An overdraft is a loan")
    rate: Rate | None = None
    maturity: Day | None = None
    opened: Day | None = None
    holdings: Annotated[tuple[Position, ...], Field(max_length=MAX_ROWS)] | None = None


class Property(Holding):
    kind: Literal["home", "real_estate", "vehicle", "lease_deposit", "other"] = Field(
        description="`lease_deposit` is a 전세 or 월세 deposit that the household has paid"
    )
    market_value: Won | None = None
    official_value: Won | None = Field(None, description="공시가격")
    monthly_rent_income: Won | None = None
    tenant_deposit: Won | None = Field(None, description="Held from a tenant, and so a debt")
    type: PropertyType | None = Field(
        None, description="Housing if left out. `presale_right` is a 분양권, and `member_right` a 조합원입주권"
    )
    bought_on: Day | None = Field(None, description="Or inherited, or received")
    purchase_price: Won | None = Field(None, description="As paid then, or as assessed on a gift or an inheritance")
    years_lived_in: Annotated[Whole, Field(ge=0, le=100)] | None = None
    regulated: Flag | None = Field(None, description="In a 조정대상지역")
    joint: Flag | None = Field(None, description="Owned half each by the spouses (공동명의)")
    location: Location | None = Field(
        None, description="수도권; a 광역시 or 세종 but for its 군, 읍 and 면; or elsewhere"
    )
    regulated_when_bought: Flag | None = Field(
        None, description="As `regulated`, if left out. False if signed for, with no home, before the area was"
    )
    floor_area_m2: Area | None = Field(None, description="전용면적")
    expenses: Won | None = Field(None, description="Acquisition tax, the broker's fee and improvements, as paid")
    acquired_by: Way | None = Field(None, description="`gift` is one from a living spouse, parent or child")
    givers_price: Won | None = Field(None, description="What that giver paid for it")
    givers_bought_on: Day | None = None
    gift_tax_paid: Won | None = None
    years_farmed: Annotated[Whole, Field(ge=0, le=100)] | None = Field(
        None,
        description="By an owner living nearby. An heir who farms it too, or sells in three years, adds a parent's",
    )
    share_of_gain_since_zoned: Share | None = Field(
        None, description="Of a field zoned for building; 1 in a city's 동 three years after, and 0 if it is not"
    )
    idle: Flag | None = Field(None, description="비사업용 토지")
    second_home_relief: Flag | None = Field(
        None, description="A 농어촌 or 고향 주택, or one outside the capital area for work, study or care"
    )
    depopulating_area: Flag | None = Field(
        None, description="In a 인구감소지역, and in another 시·군·구 than the home that was held before"
    )
    redevelopment_area: Flag | None = Field(None, description="In a 정비구역")
    signed_on: Day | None = Field(None, description="Its contract, with the deposit; `bought_on` if left out")
    homes_when_signed: Annotated[Whole, Field(ge=0, le=100)] | None = Field(
        None, description="For a 분양권: the other homes that the 세대 had on the day that it was got"
    )
    rent_capped: Flag | None = Field(None, description="상생임대주택")
    registered_rental: Flag | None = Field(None, description="장기 등록임대, within the limits on its price and rent")
    registered_on: Day | None = None
    registered_until: Day | None = Field(None, description="For as long as it is held, if left out")
    deductible_costs: Won | None = Field(None, description="A year, against its rent. The budget already holds them")
    studio_block: Flag | None = Field(None, description="A 다가구주택 whose every unit is 40 m² or less")
    district: Name | None = Field(
        None, description="Its 시·군·구. One owner's plots in the same one are taxed together"
    )
    urban_area: Flag | None = Field(None, description="Its tax bill has a 도시지역분")
    business_years: Annotated[Whole, Field(ge=0, le=100)] | None = Field(
        None,
        description="For a family business that an heir will run (가업상속): the years run so far. 0 if it is none",
    )
    building_value: Won | None = Field(None, description="The building's part of the official value")
    building_floors: Annotated[Whole, Field(ge=1, le=200)] | None = None
    dwelling: Dwelling | None = Field(None, description="Which table of 주택연금 applies")
    counts_in_full: Flag | None = Field(
        None, description="In a means test: true for a 회원권, false for a car that is old, or exempt for its use"
    )


class Loan(Holding):
    kind: Literal["mortgage", "credit", "overdraft", "card", "other"]
    balance: Won | None = None
    rate: Rate | None = None
    monthly_payment: Won | None = None
    maturity: Day | None = None
    repayment: Literal["level_payment", "level_principal", "bullet"] | None = Field(
        None, description="원리금균등, 원금균등 or 만기일시"
    )
    secured_on: Name | None = Field(None, description="The name of a property, or of a lease deposit")
    taken_on: Day | None = None
    prepayment_fee_rate: Rate | None = Field(None, description="중도상환수수료율")


class Policy(Holding):
    monthly_premium: Won | None = None
    covers: Annotated[tuple[Name, ...], Field(max_length=30)] | None = Field(
        None, description="`cancer`, `indemnity`, `death`, `care`, ...; unknown if left out"
    )
    premium_until: Day | None = None
    surrender_value: Won | None = None
    death_benefit: Won | None = Field(None, description="On the owner's death; a fixed sum, as is the next")
    maturity_benefit: Won | None = Field(None, description="Paid on `cover_until`")
    cover_until: Day | None = Field(None, description="For life if left out")

    @model_validator(mode="after")
    def _matures_on_a_day(self) -> Self:
        if self.maturity_benefit and not self.cover_until:
            raise Refusal(_text("maturity_needs_a_day"))
        return self


class MonthFlow(Row):
    month: Month
    income: Won | None = Field(description="Take-home; null where the files show only spending")
    spending: SignedWon = Field(description="With loan payments and premiums, without saving and transfers")
    medical: SignedWon | None = Field(None, description="Part of spending")
    premiums: SignedWon | None = Field(None, description="Part of spending")
    debt_service: SignedWon | None = Field(None, description="Part of spending")
    tax: SignedWon | None = Field(None, description="Part of spending: income and property tax, social insurance")
    saving: SignedWon | None = Field(None, description="Net transfers into savings; not part of spending")
    unsorted_income: Won | None = Field(None, description="Part of income: money in that nothing explains")
    unsorted_spending: Won | None = Field(None, description="Part of spending: money out that nothing explains")
    held_in: Won | None = Field(None, description="Unexplained money in that is kept out of income, such as a lump sum")
    held_out: Won | None = Field(None, description="Unexplained money out that is kept out of spending")
    bills_with_loan: Won | None = Field(None, description="Part of spending: card bills that also repay a card loan")
    estimated_income: SignedWon | None = Field(None, description="Part of income: foreign money at a usual rate")
    estimated_spending: SignedWon | None = Field(None, description="Part of spending: likewise")
    complete: Flag = Field(True, description="False for a month that the files cover only in part")

    @property
    def is_typed(self) -> bool:
        """Rather than added up from transactions, which leaves it no one row to have come from."""
        return self.origin is None or self.origin.row is not None


class Child(Input):
    name: Name | None = None
    birth_date: Day | None = None
    sex: Sex | None = None
    disabled: Flag | None = None


class Household(Input):
    as_of: Day
    members: Annotated[tuple[Member, ...], Field(min_length=1, max_length=2)] | None = None
    spouse_known: Flag = Field(True, description="False where the files cannot say whether there is a spouse")
    children: Annotated[tuple[Child, ...], Field(max_length=20)] | None = None
    married_on: Day | None = Field(None, description="Where each spouse owned a home before")
    relatives_homes: Annotated[Whole, Field(ge=0, le=20)] | None = Field(
        None, description="Owned by a parent, child or sibling in the same 세대, and counted with the couple's for tax"
    )
    region: Literal["large_city", "city", "rural"] | None = Field(None, description="대도시, 중소도시 or 농어촌")
    monthly_rent: Won | None = Field(None, description="월세 paid; part of the living cost")
    employed_relative: Flag | None = Field(None, description="There is a relative whose 피부양자 one may become")
    shares_health_bill: Flag | None = Field(None, description="With a regional member other than the spouse")
    in_township: Flag | None = Field(None, description="Lives in a 읍 or a 면; only in a `rural` region, if left out")
    childs_home_value: Won | None = Field(None, description="공시가격 of a child's home that is lived in; 0 for none")
    claims_livelihood_benefit: Flag | None = Field(None, description="생계급여 when due, which no rich child bars")
    claims_housing_benefit: Flag | None = Field(None, description="주거급여 when due, as a tenant")
    claims_medical_aid: Flag | None = Field(None, description="의료급여 when due, with no child able to support them")
    livelihood_area: livelihood.Area | None = Field(None, description="For those three; the lowest for the region")
    accounts: Annotated[tuple[Account, ...], Field(max_length=MAX_ROWS)] | None = None
    properties: Annotated[tuple[Property, ...], Field(max_length=MAX_ROWS)] | None = None
    loans: Annotated[tuple[Loan, ...], Field(max_length=MAX_ROWS)] | None = None
    insurance: Annotated[tuple[Policy, ...], Field(max_length=MAX_ROWS)] | None = None
    cashflow: Annotated[tuple[MonthFlow, ...], Field(max_length=MAX_MONTHS)] | None = None
    plan: Plan = Plan()

    def member(self, role: Role) -> Member | None:
        return next((member for member in self.members or () if member.role is role), None)

    def age_of(self, member: Member, on: date) -> int:
        return age_on(member.born(self.as_of), on)
