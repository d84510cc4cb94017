"""Opens one year's row into its parts, and each part into the rows and parameters behind it."""

from collections.abc import Iterator

from gotgan.base.errors import BadInput, Problem
from gotgan.base.figures import Figure, Source, Unit
from gotgan.base.messages import Catalog, Text
from gotgan.retirement.inputs.people import Person
from gotgan.retirement.narration import wording, years
from gotgan.retirement.projection import Projection
from gotgan.retirement.results import Line, YearBreakdown

_text = Catalog(__file__, "breakdown.toml")

# For each line, the parameters that it rests on, by the start of their names.
_PARAMETERS = {
    "national_pension": (
        *("national_pension.normal_age", "national_pension.early_cut", "national_pension.deferral_rise"),
        *("national_pension.earnings_test", "national_pension.spouse_supplement"),
    ),
    "survivor_pension": ("national_pension.survivor_", "national_pension.overlap_share"),
    "basic_pension": (
        *("basic_pension.start_age", "basic_pension.standard", "basic_pension.single_", "basic_pension.couple_"),
        *("basic_pension.link_", "basic_pension.supplement_share", "basic_pension.minimum_share"),
    ),
    "recognised_income": ("basic_pension.wage_", "basic_pension.interest_", "basic_pension.prop", "basic_pension.fin"),
    "home_pension": ("home_pension.payments", "home_pension.between_ages", "home_pension.continues_to_spouse"),
    "tax_credit": ("pension_account.credit_", "tax.local_share"),
    "income_tax": (
        *("tax.scale", "tax.local_share", "tax.pension_deduction", "tax.basic_deduction", "tax.elderly_"),
        *("tax.standard_credit", "tax.financial_", "tax.private_pension_", "pension_account.rate_by_age"),
    ),
    "taxable_pension": ("national_pension.taxed_from_year",),
    "early_tax": (
        "tax.early_withdrawal_rate",
        "tax.local_share",
        "pension_account.access_age",
        "pension_account.limit",
    ),
    "deferred_tax": ("pension_account.severance_", "severance."),
    "severance_tax": ("severance.", "tax.scale", "tax.local_share"),
    "health_premium": (
        *("health.rate", "health.care_rate", "health.floor", "health.ceiling", "health.pension_and_wage_share"),
        *("health.financial_threshold", "health.private_pension_share", "health.continuation_years"),
    ),
    "property_premium": ("health.property_", "health.won_per_point", "health.sole_home_", "health.other_tax_base"),
    "status": ("health.dependant_",),
    "pension_account": ("pension_account.access_age", "pension_account.limit_", "tax.private_pension_threshold"),
}


def explain_year(projection: Projection, age: int) -> YearBreakdown:
    situation = projection.situation
    index = age - situation.own.age
    if not 0 <= index < situation.years:
        cause = _text("no_such_year", first=situation.own.age, last=situation.own.age + situation.years - 1)
        raise BadInput(Problem(cause, Text.verbatim("age")))
    year = _Year(projection, index)
    return YearBreakdown(
        age=age,
        spouse_age=int(situation.people[1].ages[index]) if len(situation.people) > 1 else None,
        months=round(year.terms["length"] * 12),
        lines=(year.income(), year.outgoings(), year.tax(), year.health_premium(), *year.accounts()),
    )


class _Year:
    def __init__(self, projection: Projection, index: int) -> None:
        self.state, self.terms = projection.steady[index], projection.terms[index]
        self.row = {name: int(column[index]) for name, column in years.columns(projection).items()}
        self.facts, self.choices = projection.bench.facts, projection.situation.choices
        self.people = [(person, person.part) for person in projection.situation.people]
        self.estates = [Source.row("properties", it.position) for it in self.facts.estates]

    def income(self) -> Line:
        parts = []
        for person, part in self.people:
            mine, prefix = self.state[part], person.prefix
            pension = map(self.choices.source, (f"{prefix}pension_monthly", f"{prefix}pension_start_age"))
            credit = mine["alive"] * self.terms[part]["tax_credit"]
            parts += [
                self._line("earnings", mine["earnings"] - credit, self.choices.source("monthly_saving"), whose=person),
                self._line("employers_deposit", years.employers_deposit(self.terms, part), whose=person),
                self._line("tax_credit", credit, self.choices.source(f"{prefix}pension_contribution"), whose=person),
                self._line("national_pension", mine["national"], *pension, whose=person),
                self._line("survivor_pension", mine["survivor"], whose=person),
                self._line("other_income", mine["other_income"], whose=person),
            ]
        parts += [
            self._line("home_pension", self.row["home_pension"], *self.estates),
            self._line("one_off", self.row["one_off"], Source.row("plan")),
        ]
        parts = [part for part in parts if part.figure.value]
        if self.terms["own"]["basic_age"] or self.terms["spouse"]["basic_age"]:  # shown at zero too, with the reason
            tested = self._line("recognised_income", self.state["recognised_income"], *self._holdings(), monthly=True)
            parts.append(self._line("basic_pension", self.row["basic_pension"], parts=[tested]))
        return self._sum("income", parts)

    def outgoings(self) -> Line:
        parts = [
            self._line("living_cost", self.state["living_cost"], self.choices.source("monthly_expense")),
            self._line("care", self.state["care"], self.choices.source("care_monthly")),
            self._line("loan_payments", self.row["loan_payments"], *self.facts.loans.rows()),
        ]
        return self._sum("outgoings", [part for part in parts if part.figure.value])

    def tax(self) -> Line:
        parts = [self._line("severance_tax", self.terms["severance_tax"], self.choices.source("severance"))]
        for person, part in self.people:
            mine = self.state[part]
            bases = [
                self._line("taxable_pension", mine["taxable_public"], whose=person),
                self._line("private_pension", mine["private"] + min(mine["drawn"], mine["limit"]), whose=person),
                self._line("interest", mine["interest"], *self.facts.account_rows, whose=person),
                self._line("net_rent", mine["net_rent"], *self.estates, whose=person),
            ]
            parts += [
                self._line(
                    "income_tax", mine["income_tax"], whose=person, parts=[it for it in bases if it.figure.value]
                ),
                self._line("early_tax", mine["early_tax"], whose=person),
                self._line("deferred_tax", mine["severance_tax"], whose=person),
            ]
        return self._sum("tax", [part for part in parts if part.figure.value])

    def health_premium(self) -> Line:
        parts = []
        for person, part in self.people if self.facts.household.plan.law else ():
            mine = self.state[part]
            if mine["alive"]:
                status = "at_work" if self.terms[part]["at_work"] else "dependant" if mine["dependant"] else "regional"
                source = self._source("status", self.choices.row_of(person.member.role))
                words = Figure.of("status", _text(f"statuses.{status}"), Unit.WORDS, source)
                parts.append(Line(label=self._label("status", person), figure=words))
        if self.row["health_premium"] and self.terms["property_premium"]:
            parts.append(self._line("property_premium", self.terms["property_premium"], *self.estates, monthly=True))
        return self._line("health_premium", self.row["health_premium"], parts=parts)

    def accounts(self) -> Iterator[Line]:
        rows, order = self.facts.account_rows, self.choices.source("withdrawal_order")
        parts = [self._line("pension_account", self.state[part]["drawn"], order, whose=it) for it, part in self.people]
        from_savings = self.row["withdrawal"] - sum(int(part.figure.value) for part in parts)
        if self.row["withdrawal"] != from_savings or from_savings:
            parts.append(self._line("from_savings" if from_savings >= 0 else "to_savings", from_savings, *rows))
        yield self._line("withdrawal", self.row["withdrawal"], parts=[part for part in parts if part.figure.value])
        for name in ("saving", "shortfall"):
            if self.row[name]:
                yield self._line(name, self.row[name], Source.row("plan"))
        markets = map(self.choices.source, ("return_rate", "inflation_rate"))
        yield self._line("wealth", self.row["wealth"], *rows, parts=[self._line("gain", self.state["gain"], *markets)])

    def _holdings(self) -> list[Source]:
        return [*self.estates, *self.facts.account_rows, *self.facts.loans.rows()]

    def _sum(self, name: str, parts: list[Line]) -> Line:
        return self._line(name, sum(int(part.figure.value) for part in parts), parts=parts)

    def _line(
        self,
        name: str,
        amount: float,
        *inputs: Source,
        whose: Person | None = None,
        parts: list[Line] | None = None,
        monthly: bool = False,
    ) -> Line:
        if whose:
            inputs = (self.choices.row_of(whose.member.role), *inputs)
        unit = Unit.WON_PER_MONTH if monthly else Unit.WON if name in ("wealth", "one_off") else Unit.WON_PER_YEAR
        figure = Figure.of(name, wording.won(amount), unit, self._source(name, *inputs))
        return Line(label=self._label(name, whose), figure=figure, parts=tuple(parts or ()))

    def _source(self, name: str, *inputs: Source) -> Source:
        lawful = self.facts.household.plan.law or name in ("national_pension", "home_pension")
        parameters = self.facts.law.sources(*_PARAMETERS[name]) if lawful and name in _PARAMETERS else []
        method = _text(f"method.{name}") if f"method.{name}" in _text else None
        return Source.computed(name, *dict.fromkeys(inputs), *parameters, method=method)

    def _label(self, name: str, whose: Person | None) -> Text:
        label = _text(f"label.{name}")
        return _text("of_spouse", label=label) if whose and whose.prefix else label
