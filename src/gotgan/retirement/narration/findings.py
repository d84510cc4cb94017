"""The `RT_*` rules. Each fires at most once, and points to the rows that fired it."""

from collections.abc import Iterable, Iterator

import numpy as np

from gotgan.base.figures import Figure, Phrasebook, Sentence, Source, Unit
from gotgan.base.messages import Text
from gotgan.household.model import AccountKind
from gotgan.law.property import REAL_ESTATE
from gotgan.retirement.engine import markets
from gotgan.retirement.inputs.facts import Facts
from gotgan.retirement.narration import wording, years
from gotgan.retirement.projection import Projection
from gotgan.retirement.results import Crevasse
from gotgan.retirement.timeline import accounts, pensions
from gotgan.retirement.timeline.terms import BORROWING_RATE
from gotgan.storage.evidence.finding import Area, Finding, Severity

_say = Phrasebook(__file__, "findings.toml")

CHECKING_MONTHS, LEAST_IDLE_WON = 3, 5_000_000
LEAST_DEFICIT_WON = 50_000
OPTIMISM = 0.015
SAFE_YEARS = 5  # money needed later than this has time to recover from a fall
_TERM_KINDS = (AccountKind.TIME_DEPOSIT, AccountKind.INSTALLMENT_SAVINGS)

Arguments = dict[str, Figure | Sentence | Text]


def find(
    projection: Projection, figures: dict[str, Figure], crevasse: Crevasse | None, confidence: float
) -> Iterator[Finding]:
    facts = projection.bench.facts
    yield from _running_out(projection, figures, confidence)
    yield from _income_gap(projection, figures, crevasse)
    yield from _dependant_lost(projection, figures)
    yield from _working_on_a_pension(projection)
    yield from _debts(projection)
    yield from _unused_tax_credit(projection)
    yield from _optimistic_return(projection)
    yield from _idle_checking(facts, projection.situation["monthly_expense"])
    yield from _matured_deposits(facts)
    yield from _unexplained_surplus(projection)


def _finding(
    rule: str, severity: Severity, evidence: Iterable[Source], problem: Arguments, remedy: Arguments, variant: str = ""
) -> Finding:
    return Finding(
        rule_code=f"RT_{rule.upper()}",
        severity=severity,
        area=Area.RETIREMENT,
        title=_say.text(f"{rule}.title"),
        problem=_say(f"{rule}.problem{variant}", **problem),
        remedy=_say(
            f"{rule}.remedy{variant}" if f"{rule}.remedy{variant}" in _say.text else f"{rule}.remedy", **remedy
        ),
        evidence=tuple(evidence),
    )


def _members(projection: Projection) -> list[Source]:
    return [projection.situation.choices.row_of(member.role) for member in projection.bench.facts.members]


def _running_out(projection: Projection, figures: dict[str, Figure], confidence: float) -> Iterator[Finding]:
    if projection.success >= confidence:
        return
    facts, provisional = projection.bench.facts, wording.missing(projection)
    spending = projection.situation.choices.source("monthly_expense")
    spending_rows = [Source.row(*row) for row in spending.rows()] or [Source.row("plan")]
    evidence = [*spending_rows[-1:], *facts.account_rows, *_members(projection), *facts.loan_rows]
    problem: Arguments = {"short": figures["monthly_shortfall"]}
    variant = "_provisional" if provisional else ""
    if "depletion_age" in figures:
        severity = Severity.WARN if provisional else Severity.DANGER
        problem["when"] = wording.when(projection, figures["depletion_age"])
        yield _finding("depletion", severity, evidence, problem, {}, variant)
    else:
        problem |= {"success": figures["success_probability"], "confidence": wording.confidence(confidence)}
        yield _finding("low_success", Severity.WARN, evidence, problem, {}, variant)


def _income_gap(projection: Projection, figures: dict[str, Figure], crevasse: Crevasse | None) -> Iterator[Finding]:
    if not crevasse or not crevasse.total_gap:
        return
    source = figures["crevasse_gap"].source
    problem: Arguments = {
        "start": Figure.of("crevasse_from_age", crevasse.from_age, Unit.AGE, source),
        "years": figures["crevasse_years"],
        "monthly": Figure.of("crevasse_monthly_gap", wording.about(crevasse.monthly_gap), Unit.WON_PER_MONTH, source),
        "funded": Figure.of("crevasse_funded", crevasse.funded_probability, Unit.PROBABILITY, source),
    }
    severity = Severity.INFO if crevasse.funded_probability >= 0.99 else Severity.WARN
    evidence = [*_members(projection), Source.row("plan")]
    safe_years = min(crevasse.until_age - crevasse.from_age, SAFE_YEARS)
    safe = min(crevasse.total_gap, crevasse.monthly_gap * 12 * SAFE_YEARS)
    remedy: Arguments = {
        "years": Figure.of("safe_years", safe_years, Unit.YEARS, source),
        "total": Figure.of("safe_amount", wording.about(safe), Unit.WON, source),
    }
    yield _finding("income_gap", severity, evidence, problem, remedy)


def _dependant_lost(projection: Projection, figures: dict[str, Figure]) -> Iterator[Finding]:
    if (age := figures.get("dependant_lost_age")) is None:
        return
    facts, year = projection.bench.facts, int(age.value) - projection.situation.own.age
    terms = projection.terms[year]
    sponsored = terms["has_sponsor"] or terms["own"]["employed"] or terms["spouse"]["employed"]
    premium = wording.monthly(projection, "health_premium", projection.steady["health_premium"][year] / 12)
    limits: Arguments = {
        "income": facts.law.figure("health.dependant_income_limit"),
        "property": facts.law.figure("health.dependant_property_limit"),
    }
    evidence = [
        *_members(projection),
        *(Source.row("properties", it.key) for it in facts.holdings.of_kind(*REAL_ESTATE)),
    ]
    severity, variant = (Severity.WARN, "") if sponsored else (Severity.INFO, "_no_sponsor")
    problem: Arguments = {"age": age, "premium": premium}
    if sponsored and not year:
        problem, variant = {"premium": premium}, "_now"
    yield _finding("dependant_lost", severity, evidence, problem, limits, variant)


def _working_on_a_pension(projection: Projection) -> Iterator[Finding]:
    situation, law = projection.situation, projection.bench.facts.law
    blocked, cut = [], []
    for person in situation.people:
        row, starts = situation.choices.row_of(person.member.role), pensions.start_age(situation, person)
        source, whose = Source.computed("national_pension", row), _say.text(f"whose.{person.member.role}")
        if starts > person.claim_age and person.pension.monthly:
            problem: Arguments = {
                "whose": whose,
                "asked": situation.choices.figure(f"{person.prefix}pension_start_age"),
            }
            problem |= {"starts": Figure.of("pension_starts", starts, Unit.AGE, source)}
            remedy: Arguments = {"limit": law.figure("national_pension.a_value")}
            blocked.append(_finding("early_pension_blocked", Severity.WARN, [row], problem, remedy))
        if lost := situation.earnings_cuts.get(person.role):
            problem = {
                "whose": whose,
                "cut": Figure.of("earnings_cut", wording.about(lost), Unit.WON_PER_MONTH, source),
            }
            remedy = {"rise": law.figure("national_pension.deferral_rise")}
            cut.append(_finding("earnings_cut", Severity.INFO, [row], problem, remedy))
    yield from (*blocked[:1], *cut[:1])


def _debts(projection: Projection) -> Iterator[Finding]:
    facts, path = projection.bench.facts, projection.steady
    evidence = [*facts.loan_rows, *_members(projection)]
    source = Source.computed("loan_schedule", *evidence)
    retires = years.retirement_year(projection)
    owed_fixed = sum(it.owed[retires] for it in projection.situation.life.debts)
    if 0 < retires < len(path) and (owed := owed_fixed / path["prices"][retires]) >= LEAST_IDLE_WON:
        problem: Arguments = {
            "owed": Figure.of("debt_at_retirement", owed, Unit.WON, source),
            "payment": Figure.of(
                "loan_payment", wording.about(path["loan_payments"][retires] / 12), Unit.WON_PER_MONTH, source
            ),
        }
        yield _finding("debt_in_retirement", Severity.INFO, evidence, problem, {})
    if (borrowed := projection.borrowed).max() >= 1:
        age = projection.situation.own.age + int(np.argmax(borrowed >= 1))
        problem = {
            "age": Figure.of("borrowing_age", age, Unit.AGE, source),
            "amount": Figure.of("borrowed", wording.won(borrowed.max()), Unit.WON, source),
            "rate": Figure.of("borrowing_rate", BORROWING_RATE, Unit.RATE, Source.assumed("borrowing_rate")),
        }
        yield _finding("borrowing_ahead", Severity.WARN, [*evidence, Source.row("plan")], problem, {})


def _unused_tax_credit(projection: Projection) -> Iterator[Finding]:
    situation, facts = projection.situation, projection.bench.facts
    if not (room := accounts.room_to_contribute(situation)) or facts.deficit or projection.borrowed.any():
        return  # money that is needed sooner must not be locked away
    person, monthly = room
    role, field = person.member.role, f"{person.prefix}pension_contribution"
    if situation.choices.stated(field) is None and facts.pension_accounts[role] > facts.dc_accounts[role]:
        return  # they may well be paying in already
    row = situation.choices.row_of(role)
    law = facts.law.recording()
    credit = wording.about(accounts.credit_gained(law, person, monthly))
    source = Source.computed("tax_credit", row, *law.sources())
    problem: Arguments = {
        "whose": _say.text(f"whose.{role}"),
        "limit": facts.law.figure("pension_account.credit_limit"),
    }
    remedy: Arguments = {
        "monthly": Figure.of(field, monthly, Unit.WON_PER_MONTH, source),
        "credit": Figure.of("tax_credit", credit, Unit.WON_PER_YEAR, source),
        "age": facts.law.figure("pension_account.access_age"),
    }
    yield _finding("unused_tax_credit", Severity.INFO, [row, Source.row("plan")], problem, remedy)


def _optimistic_return(projection: Projection) -> Iterator[Finding]:
    situation, rows = projection.situation, projection.bench.facts.account_rows
    usual = situation.uncertainty.mix.of(markets.RETURNS)
    if rows and situation["return_rate"] > usual + OPTIMISM:
        expected = Figure.of("usual_return", round(usual, 3), Unit.RATE, Source.computed("mix_return", *rows))
        problem: Arguments = {"planned": situation.choices.figure("return_rate"), "usual": expected}
        yield _finding("optimistic_return", Severity.INFO, [Source.row("plan"), *rows], problem, {})


def _forgone_interest(amount: float, earning: float, source: Source) -> Arguments:
    rate = markets.RETURNS.deposits
    return {
        "rate": Figure.of("deposit_rate", rate, Unit.RATE, Source.assumed("deposit_rate")),
        "interest": Figure.of("forgone_interest", wording.about(amount * (rate - earning)), Unit.WON_PER_YEAR, source),
    }


def _idle_checking(facts: Facts, planned_spending: int) -> Iterator[Finding]:
    low_rate = markets.RETURNS.deposits / 2
    idle = {
        place: account
        for place, account in facts.accounts.items()
        if account.kind is AccountKind.CHECKING and (account.rate or 0) < low_rate
    }
    total = sum(account.balance or 0 for account in idle.values())
    spending = max(float(facts.observed.spending.won), 0) if facts.observed.spending else planned_spending
    if (excess := total - CHECKING_MONTHS * spending) < LEAST_IDLE_WON:
        return
    rows = [Source.row("accounts", place) for place in sorted(idle, key=lambda place: -(idle[place].balance or 0))]
    source = Source.computed("idle_money", *rows)
    earning = sum((account.balance or 0) * (account.rate or 0) for account in idle.values()) / total
    spare = Figure.of("idle_money", excess, Unit.WON, source)
    problem: Arguments = {
        "total": Figure.of("checking_balance", total, Unit.WON, source),
        "months": Figure.of("checking_months", CHECKING_MONTHS, Unit.MONTHS, Source.assumed("checking_months")),
        "excess": spare,
    }
    remedy = _forgone_interest(excess, earning, source) | {"excess": spare}
    yield _finding("idle_checking", Severity.INFO, rows, problem, remedy)


def _matured_deposits(facts: Facts) -> Iterator[Finding]:
    matured = {
        place: account
        for place, account in facts.accounts.items()
        if account.kind in _TERM_KINDS and account.maturity and account.maturity < facts.on
    }
    if not matured:
        return
    rows = [Source.row("accounts", place) for place in matured]
    source, total = Source.computed("matured_deposits", *rows), sum(it.balance or 0 for it in matured.values())
    problem: Arguments = {
        "names": Figure.of("accounts", ", ".join(it.name for it in matured.values()), Unit.WORDS, source),
        "total": Figure.of("matured_balance", total, Unit.WON, source),
        "since": Figure.of("matured_on", min(it.maturity or facts.on for it in matured.values()), Unit.DATE, source),
    }
    yield _finding("matured_deposit", Severity.WARN, rows, problem, _forgone_interest(total, 0, source))


def _unexplained_surplus(projection: Projection) -> Iterator[Finding]:
    situation, seen = projection.situation, projection.bench.facts.observed
    working = any(person.working_years for person in situation.people)
    if not (seen.income and seen.spending and working) or projection.changes.monthly_saving is not None:
        return
    gap = float(seen.income.won - seen.spending.won) - situation["monthly_saving"]
    deficit = projection.bench.facts.deficit >= LEAST_DEFICIT_WON and projection.terms["may_borrow"][0]
    if not deficit and abs(gap) < seen.much_left_over:
        return
    rows = [Source.row("cashflow", place) for place, _ in reversed(seen.months)]
    problem: Arguments = {
        "saving": situation.choices.figure("monthly_saving"),
        "gap": Figure.of("unexplained", wording.about(abs(gap)), Unit.WON_PER_MONTH, Source.computed("surplus", *rows)),
    }
    rule, severity = ("unexplained_surplus", Severity.INFO) if gap > 0 else ("saving_overstated", Severity.WARN)
    variant = "" if gap > 0 or situation["monthly_saving"] else "_deficit"
    yield _finding(rule, severity, rows, {"gap": problem["gap"]} if variant else problem, {}, variant)
