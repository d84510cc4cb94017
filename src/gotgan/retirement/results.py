"""What the planner returns. Amounts are in today's won, and ages are those of the member whose role is `self`."""

from datetime import date
from enum import StrEnum
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from gotgan.base.figures import Assumption, Figure, Record, Sentence
from gotgan.base.messages import Text
from gotgan.base.validation import Input, Key
from gotgan.retirement.changes import Changes
from gotgan.storage.evidence.finding import Finding

_LeftOutIfZero = Annotated[int, Field(exclude_if=lambda won: not won)]


class Question(StrEnum):
    MAX_SPENDING = "max_spending"
    EARLIEST_RETIREMENT = "earliest_retirement"
    REQUIRED_SAVING = "required_saving"
    BEST_PENSION_AGE = "best_pension_age"
    MAX_LUMP_SUM = "max_lump_sum"  # the largest one-off outflow, at `lump_sum_age`


class Outlook(StrEnum):
    SECURE = "secure"  # the chance of success reaches the confidence asked for
    UNCERTAIN = "uncertain"  # the money lasts in ordinary markets, but too often not in poor ones
    SHORT = "short"
    PROVISIONAL = "provisional"  # the pension or the spouse is unknown: a range, not a verdict


class YearRow(Record):
    """One year of age on the path with no randomness. Flows are yearly rates, also in a first year that is short."""

    age: int
    national_pension: int = Field(description="With any survivor's pension")
    basic_pension: int
    tax: int = Field(description="With that on sales and purchases, but not that which comes out of pay")
    health_premium: int = Field(description="With long-term care, but for the part that comes out of pay")
    spending: int = Field(description="The living cost, and costs on top of it")
    withdrawal: int = Field(description="Taken from all accounts")
    wealth: int = Field(description="Financial accounts at the end of the year")
    spouse_age: _LeftOutIfZero = 0
    earnings: _LeftOutIfZero = Field(0, description="Take-home pay, with any payment into a DC account")
    other_income: _LeftOutIfZero = Field(0, description="Other pensions, rent and untaxed income")
    home_pension: _LeftOutIfZero = 0
    one_off: _LeftOutIfZero = Field(0, description="Severance and events, after fees; an outflow is negative")
    loan_payments: _LeftOutIfZero = 0
    property_tax: _LeftOutIfZero = Field(0, description="재산세 and 종부세")
    saving: _LeftOutIfZero = 0
    shortfall: _LeftOutIfZero = 0


class Bands(Record):
    """Percentiles of wealth at each age, among the paths on which someone is alive."""

    ages: tuple[int, ...]
    p10: tuple[int, ...]
    p25: tuple[int, ...]
    p50: tuple[int, ...]
    p75: tuple[int, ...]
    p90: tuple[int, ...]


class Depletion(Record):
    """Among the paths on which the money runs out."""

    early_age: int = Field(description="The 10th percentile")
    median_age: int
    late_age: int = Field(description="The 90th percentile")
    mean_shortfall: int = Field(description="Over the rest of life")
    monthly_shortfall: int = Field(description="In a year that falls short")


class Crevasse(Record):
    """소득 크레바스: from retiring until the first public pension."""

    from_age: int
    until_age: int = Field(description="The age at which the pension starts")
    total_gap: int
    monthly_gap: int
    funded_probability: float


class Range(Record):
    """How far the answer moves over what the unknown pension and spouse might be."""

    success_low: float
    success_high: float
    depletion_age_low: int | None
    depletion_age_high: int | None = Field(description="Null if the money lasts")


class Transaction(Record):
    """An event, as it was planned for."""

    id: str | None
    kind: str
    who: str
    age: int
    tax_won: int = Field(description="For a gift, the recipient's 증여세")
    fees_won: int
    cash_won: int = Field(description="What it adds to savings at once, after tax, fees and debts repaid")
    givers_tax_won: _LeftOutIfZero = Field(0, description="양도소득세 on a tenant's deposit that goes with a gift")
    recipients_acquisition_tax_won: _LeftOutIfZero = 0
    statement: Sentence


class Estate(Record):
    """At the end of the path with no randomness."""

    gross_won: int = Field(description="Accounts, property and policies, less debts and the 주택연금 loan")
    tax_won: int = Field(description="상속세 at both deaths, and the income tax still owed on pension accounts")
    net_won: int
    first_death_tax_won: int
    statement: Sentence


class Guardrails(Record):
    """Amounts are a month, but for `cut_at_won`."""

    age: int = Field(description="The first at which everyone has retired, to which the amounts apply")
    floor_won: int
    cut_at_won: int = Field(description="The savings under which the living cost is cut")
    cut_to_won: int = Field(description="What it is cut to, just under them")
    cut_chance: float = Field(description="The chance of success, with no cut, that those savings give")
    cut_probability: float = Field(description="Of any cut")
    worst_cut_won: int = Field(description="The deepest on the way, in the worst tenth of paths")
    mean_years_cut: float
    statement: Sentence


class Score(NamedTuple):
    """A scenario with no words."""

    success_probability: float
    monthly_spending: int  # the `max_spending` answer, or 0 where there is none
    depletion_age: int | None
    final_wealth: int
    bequest: int  # after tax


class Lapse(Record):
    """The plan if the reliefs that it takes as renewed end when their texts say."""

    reliefs: tuple[str, ...] = Field(description="The parameters' names")
    monthly_cost: int = Field(description="Of more tax and premiums, on average over the path with no randomness")
    success_probability: float
    depletion_age: int | None
    dependant_lost_age: int | None
    statement: Sentence


class Simulation(Record):
    depletion_age: int | None = Field(description="On the path with no randomness; null if the money lasts")
    success_probability: float
    standard_error: float
    paths: int
    seed: int
    on: date
    law_version: str
    outlook: Outlook
    verdict: Sentence
    figures: dict[str, Figure] = Field(description="The headline numbers, by name")
    conditions: tuple[Sentence, ...] = Field(description="The changes applied, one phrase each")
    provisional: Range | None
    years: tuple[YearRow, ...]
    bands: Bands
    depletion: Depletion | None
    crevasse: Crevasse | None
    dependant_lost_age: int | None = Field(description="When 피부양자 status is lost")
    findings: tuple[Finding, ...]
    assumptions: tuple[Assumption, ...]
    if_lapsed: Lapse | None = Field(None, description="Null where no relief that may lapse matters")
    transactions: tuple[Transaction, ...] = ()
    guardrails: Guardrails | None = Field(None, description="Null where spending is fixed")
    estate: Estate | int | None = Field(None, description="A run stored by an earlier release has one number, or none")

    @property
    def bequest(self) -> int:
        return self.estate.net_won if isinstance(self.estate, Estate) else self.estate or 0


class Line(Record):
    label: Text
    figure: Figure = Field(description="Its source holds the rows, and each parameter with its article")
    parts: tuple["Line", ...] = ()


class YearBreakdown(Record):
    age: int
    spouse_age: int | None
    months: float = Field(description="Under twelve in the first year, which runs to the next birthday")
    lines: tuple[Line, ...]


class Answer(Record):
    question: Question
    confidence: float
    value: Figure | None = Field(description="Null where no value reaches the confidence")
    changes: Changes = Field(description="The conditions asked about, with the answer put in")
    success_probability: float
    if_lapsed: Figure | None = Field(None, description="The value, where it differs if reliefs are not renewed")
    statement: Sentence


class Unknown(Input):
    """A field of an event to solve for. Whatever value the event gives it is only a start."""

    event: Key | None = Field(None, description="Its `id`; not needed where the changes hold just one event")
    field: Key = Field(description="Such as `amount`, `price`, `monthly`, `loan.amount`, `years`, `age` or `year`")
    seek: Literal["most", "least", "best"] | None = Field(
        None,
        description="The most or least that keeps the confidence, or the value that allows most spending. If left out: "
        "the most of an outlay, the least of an income, and the best date, or the earliest if later is always better",
    )


class EventAnswer(Record):
    solve_for: Unknown = Field(description="With what was sought")
    confidence: float
    value: Figure | None = Field(None, description="Null where no value reaches the confidence")
    least: Figure | None = Field(None, description="With `most`, the range over which the confidence is kept")
    most: Figure | None = None
    limited_by: Literal["confidence", "cash", "allowed"] | None = Field(
        None, description="What stops the value: the chance, the savings at the time, or the law and the event's terms"
    )
    changes: Changes = Field(description="The conditions asked about, with the answer put in")
    success_probability: float
    monthly_spending: int | None = Field(None, description="The most that can then be spent at the confidence")
    if_lapsed: Figure | None = Field(None, description="The value, where it differs if reliefs are not renewed")
    statement: Sentence


class Lever(StrEnum):
    """What the strategy search chooses, and can be told to keep as the plan has it."""

    PENSION_START_AGE = "pension_start_age"
    SPOUSE_PENSION_START_AGE = "spouse_pension_start_age"
    PARTIAL_DEFERRAL = "pension_deferred_share"
    BACK_PAYMENT = "back_payment"
    SEVERANCE = "severance_as"
    WITHDRAWAL_ORDER = "withdrawal_order"
    HOME = "home"
    OTHER_PROPERTY = "other_property"


class Option(Record):
    changes: Changes = Field(description="What differs from the plain default")
    monthly_spending: int = Field(description="The most that can be spent at the confidence")
    monthly_gain: int
    success_probability: float = Field(description="At the planned spending")
    fresh_gain: int | None = Field(
        None, description="The gain on the paths of `fresh_seed`, which the search never saw"
    )
    estate: int | None = Field(None, description="What is left at the end after tax, at the planned spending")
    statement: Sentence


class ClaimGrid(Record):
    """Sustainable monthly spending by claim ages, keeping the home. Screened on few paths, so approximate."""

    ages: tuple[int, ...]
    spouse_ages: tuple[int, ...] = Field(description="Empty where there is no spouse's claim to choose")
    monthly_spending: tuple[tuple[int, ...], ...] = Field(description="[own age][spouse's age]")


class Strategy(Record):
    confidence: float
    default: Option = Field(description="The plan as it stands")
    best: Option = Field(description="Leaves the home as the plan has it")
    with_home_pension: Option | None = Field(description="The best that also starts 주택연금, if that does better")
    with_property: tuple[Option, ...] = Field(
        (), description="Moving, letting or selling, each at its best age, where it does better. The largest gain first"
    )
    grid: ClaimGrid | None
    searched: int
    fresh_seed: int | None = None

    @property
    def options(self) -> tuple[Option, ...]:
        """Those to show beside the plan as it stands."""
        return (self.best, *filter(None, [self.with_home_pension]), *self.with_property)


class Scenario(Record):
    key: str
    title: Sentence
    changes: Changes


class Outcome(Scenario):
    """A scenario on the same draws as its baseline."""

    success_probability: float
    success_change: float
    change_standard_error: float
    depletion_age: int | None
    final_wealth: int
    estate: int = Field(description="What is left at the end, after debts, the 주택연금 loan and tax")
    monthly_spending: int = Field(description="The most that can be spent at the confidence")
    monthly_gain: int = Field(description="The change in that, over and above the spending planned")
    statement: Sentence

    @property
    def bequest(self) -> int:
        return self.estate


class FailedScenario(Record):
    key: str
    title: Sentence
    cause: Text


class Comparison(Record):
    outcomes: tuple[Outcome, ...]
    failed: tuple[FailedScenario, ...] = ()
    chosen_by: Literal["code", "model"] = "code"
    assumptions: tuple[Assumption, ...] = Field((), description="Of these outcomes alone, beyond the plan's own")


class RetirementReport(Simulation):
    answers: tuple[Answer, ...]
    strategy: Strategy
    levers: tuple[Outcome, ...] = Field(description="The strongest first")
    stresses: tuple[Outcome, ...] = Field(description="The worst first; only those that can touch this household")
    home_options: Comparison = Field(description="주택연금, a smaller home, and both; empty without a home to spend")
    scenarios: Comparison
