"""Opens one year's row into its parts, and each part into the rows and parameters behind it."""

from collections.abc import Iterator

from gotgan.base.errors import BadInput, Problem
from gotgan.base.figures import Figure, Source, Unit
from gotgan.base.messages import Catalog, Text
from gotgan.household.timeline.postings import Happening
from gotgan.retirement.inputs.people import Person
from gotgan.retirement.narration import events, wording, years
from gotgan.retirement.projection import Projection
from gotgan.retirement.results import Line, YearBreakdown

_text = Catalog(__file__, "breakdown.toml")

# The lines that rest on the parameters recorded under another name as well as their own.
_ALSO = {"recognised_income": "basic_pension", "early_tax": "pension_account", "deferred_tax": "severance_tax"}
_ONCE = ("wealth", "one_off", "severance", "refund", "maturity", "death_benefit", "lease_deposit", "dealing_tax")
_SUMS = ("cash", "cash_fixed", "fees")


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
        self.index, self.projection, self.situation = index, projection, projection.situation
        self.state, self.terms = projection.steady[index], projection.terms[index]
        self.row = {name: int(column[index]) for name, column in years.columns(projection).items()}
        self.facts, self.choices, self.life = projection.bench.facts, self.situation.choices, self.situation.life
        self.people = [(person, person.part) for person in projection.situation.people]
        self.held = self.life.holdings[index]
        self.estates = [Source.row("properties", it.key) for it in self.held.properties if it.key >= 0]

    def income(self) -> Line:
        parts = []
        for person, part in self.people:
            mine, prefix = self.state[part], person.prefix
            pension = map(self.choices.source, (f"{prefix}pension_monthly", f"{prefix}pension_start_age"))
            credit = mine["alive"] * self.terms[part]["tax_credit"]
            parts += [
                self._earnings(person, mine["earnings"] - credit),
                self._line(
                    "employers_deposit", years.employers_deposit(self.projection, part)[self.index], whose=person
                ),
                self._line("tax_credit", credit, self.choices.source(f"{prefix}pension_contribution"), whose=person),
                self._line("national_pension", mine["national"], *pension, whose=person),
                self._line("survivor_pension", mine["survivor"], whose=person),
                self._line("other_income", mine["other_income"], whose=person, parts=self._other_income(person)),
            ]
        pledged = self.situation.happening("home_pension")
        parts += [
            self._line("home_pension", self.row["home_pension"], *(pledged.sources if pledged else ())),
            self._line("one_off", self.row["one_off"], Source.row("plan"), parts=self._sums()),
        ]
        parts = [part for part in parts if part.figure.value or (part.figure.name == "one_off" and part.parts)]
        if self.terms["own"]["basic_age"] or self.terms["spouse"]["basic_age"]:  # shown at zero too, with the reason
            tested = self._line("recognised_income", self.state["recognised_income"], *self._holdings(), monthly=True)
            parts.append(self._line("basic_pension", self.row["basic_pension"], parts=[tested]))
        return self._sum("income", parts)

    def _earnings(self, person: Person, take_home: float) -> Line:
        mine = self.terms[person.part]
        changed = (it.planned.source for span, it in self.life.paying if span[self.index])
        gross, parts = mine["wage"] + mine["business"], []
        if person.gross or not self.life.pay[person.role][self.index]:
            more = self._posted(("wage", "business"), person)
            parts = [self._line("gross_pay", gross, *changed, whose=person, parts=more)]
            parts.append(self._line("withheld", take_home - gross))
        return self._line("earnings", take_home, whose=person, parts=[it for it in parts if it.figure.value])

    def _other_income(self, person: Person) -> list[Line]:
        owner, alive = self.situation.people.index(person), self.state[person.part]["alive"]
        widowed = len(self.people) > 1 and not self.state[self.people[1 - owner][1]]["alive"]
        row = self.choices.row_of(person.role)
        lines = [
            self._named(stream.name, "stream", amounts[self.index - span.start], row)
            for whose, stream, span, amounts in self.situation.streams
            if whose is person and alive and span.start <= self.index < span.stop
        ]
        for it in self.held.properties:
            source = Source.row("properties", it.key) if it.key >= 0 else Source.row("plan")
            lines.append(self._named(it.name, "rent", 12 * it.monthly_rent * (widowed or it.shares[owner]), source))
        if not owner:
            laws = self._parameters("other_income")
            lines += [self._line(name, self.state[name], *laws) for name in ("livelihood", "housing_benefit")]
        if widowed:
            lines.append(self._line("occupational_survivor", self.terms[person.part]["occupational_survivor"]))
        return [it for it in (*lines, *self._posted(("rent", "pension", "untaxed"), person)) if it.figure.value]

    def _sums(self) -> list[Line]:
        opening_prices = self.projection.steady["prices"][self.index - 1] if self.index else 1
        by_event: dict[int, tuple[Happening, float]] = {}
        for it in self.life.postings:
            if it.column in _SUMS and (amount := it.amounts[self.index]):
                amount *= {"fees": -1, "cash_fixed": 1 / opening_prices}.get(it.column, 1)
                by_event[id(it.cause.planned)] = it.cause, by_event.get(id(it.cause.planned), (None, 0))[1] + amount
        lines = [self._of_event(cause, amount, Unit.WON) for cause, amount in by_event.values()]
        for person, part in self.people:
            if self.state[part]["last_year"] + 1 == self.index and (paid := self.terms[part]["death_benefit_fixed"]):
                lines.append(self._line("death_benefit", paid / opening_prices, whose=person))
        for name, whose, span, amounts in self.situation.sums:
            if span.start <= self.index < span.stop:
                lines.append(self._line(name, amounts[self.index - span.start], whose=whose))
        return lines

    def _posted(
        self, columns: tuple[str, ...], whose: Person | None = None, unit: Unit = Unit.WON_PER_YEAR
    ) -> list[Line]:
        return [
            self._of_event(it.cause, it.amounts[self.index], unit)
            for it in self.life.postings
            if it.column in columns and it.amounts[self.index] and (whose is None or it.who == whose.role)
        ]

    def _of_event(self, cause: Happening, amount: float, unit: Unit) -> Line:
        kind = cause.planned.event.kind
        figure = Figure.of(kind, wording.won(amount), unit, Source.computed(kind, *dict.fromkeys(cause.sources)))
        return Line(label=events.described(cause).text, figure=figure)

    def _named(self, label: str | None, name: str, amount: float, source: Source) -> Line:
        line = self._line(name, amount, source)
        return line.model_copy(update={"label": _text("named", label=line.label, name=label)}) if label else line

    def outgoings(self) -> Line:
        budget = [it.planned.source for span, it in self.life.budgeting if span[self.index]]
        if self.terms["adapting"] < 1:
            budget.append(self.choices.source("monthly_saving"))
        costs = self._posted(("cost",))
        for person, part in self.people:
            if self.state[part]["alive"]:
                costs += self._posted(("personal_cost",), person)
                if (subsidies := self.situation.subsidies.get(person.role)) and (paid := subsidies[1][self.index]):
                    costs.append(self._line("subsidy", -paid, *self._parameters("withheld"), whose=person))
                if self.state[part]["last_year"] - self.index < self.terms[part]["last_years"]:
                    costs.append(self._line("care", self.terms[part]["last_cost"], Source.row("plan"), whose=person))
        rate = self.state["deflator"] / self.terms["length"]
        loans = [
            self._named(it.name, "loan", it.paid[self.index] * rate, it.source)
            for it in self.life.debts
            if it.paid[self.index]
        ]
        cut = [self._line("cut", -self._cut(), self.choices.source("spending_rule"))] if self.state["level"] < 1 else []
        parts = [
            self._line(
                "living_cost", self.state["living_cost"], self.choices.source("monthly_expense"), *budget, parts=cut
            ),
            self._line("costs", self.state["costs"], parts=costs),
            self._line("loan_payments", self.row["loan_payments"], parts=loans),
        ]
        if self.row["property_tax"]:
            taxes = zip(
                ("local_property_tax", "comprehensive_tax"), self.situation.holding_taxes[:, self.index], strict=True
            )
            laws = self._parameters("property_tax")
            both = [self._line(name, due, *self.estates, *laws) for name, due in taxes if due]
            parts.append(self._line("property_tax", self.row["property_tax"], *self.estates, parts=both))
        return self._sum("outgoings", [part for part in parts if part.figure.value])

    def _cut(self) -> float:
        kept = 1 - self.terms["adapting"] * (1 - self.state["level"])
        return float(self.state["living_cost"] * (1 / kept - 1)) if kept else 0

    def tax(self) -> Line:
        parts = [
            self._line("severance_tax", self.terms["severance_tax"], self.choices.source("severance")),
            self._line("dealing_tax", self.terms["opening_tax"], parts=self._posted(("tax",), unit=Unit.WON)),
            self._line("rent_tax", self.terms["rent_tax"], *self.estates, *self._parameters("net_rent")),
            self._line("sheltered_tax", self.state["sheltered_tax"], *self.facts.account_rows),
        ]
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
            mine, terms = self.state[part], self.terms[part]
            if mine["alive"]:
                status = "at_work" if terms["employed"] else "dependant" if mine["dependant"] else "regional"
                status = "continues" if status == "regional" and terms["continues"] else status
                status = "medical_aid" if status == "regional" and not self.state["health_premium"] else status
                source = self._source("health_premium", self.choices.row_of(person.member.role))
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
        return [*self.estates, *self.facts.account_rows, *self.facts.loan_rows]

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
        unit = Unit.WON_PER_MONTH if monthly else Unit.WON if name in _ONCE else Unit.WON_PER_YEAR
        figure = Figure.of(name, wording.won(amount), unit, self._source(name, *inputs))
        return Line(label=self._label(name, whose), figure=figure, parts=tuple(parts or ()))

    def _source(self, name: str, *inputs: Source) -> Source:
        parameters = [*self._parameters(name), *self._parameters(_ALSO.get(name, ""))]
        method = _text(f"method.{name}") if f"method.{name}" in _text else None
        return Source.computed(name, *dict.fromkeys((*inputs, *parameters)), method=method)

    def _parameters(self, line: str) -> list[Source]:
        return self.situation.trace.sources(line, self.situation.calendar.law_years[self.index])

    def _label(self, name: str, whose: Person | None) -> Text:
        label = _text(f"label.{name}")
        return _text("of_spouse", label=label) if whose and whose.prefix else label
