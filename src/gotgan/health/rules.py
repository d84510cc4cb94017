"""The sixteen rules. Each has a `title`, a `problem` and a `remedy` under its code in the messages."""

from decimal import Decimal

from gotgan.base.figures import Figure, Sentence, Source, Unit
from gotgan.health.measure import Measure, derived, ratio, say
from gotgan.health.metrics import Metrics, mean_deficit
from gotgan.health.peers import Peers
from gotgan.health.rulebook import RULES, Fired, Limits, Need, Outcome, rule
from gotgan.household.model import LIQUID_KINDS, AccountKind
from gotgan.storage.evidence.finding import Area, Severity

__all__ = ["RULES"]

DANGER, WARN, INFO = Severity.DANGER, Severity.WARN, Severity.INFO


@rule("FH_NET_WORTH_NEGATIVE", WARN, Area.ASSET)
def _net_worth_negative(m: Metrics, limits: Limits) -> Outcome:
    if not (m.assets and m.debts):
        return "balances"
    if m.debts.value <= m.assets.value:
        return None
    return Fired(
        [m.debts.source, m.assets.source], {"debts": m.debts, "assets": m.assets, "gap": _gap(m.debts, m.assets)}
    )


@rule("FH_NET_WORTH_BELOW_PEER_P25", INFO, Area.ASSET)
def _net_worth_below_peers(m: Metrics, limits: Limits) -> Outcome:
    return _below_peers(m.peers.get("net_worth") or _why_no_peers(m, m.net_worth, "balances"))


@rule("FH_CASHFLOW_NEGATIVE", WARN, Area.CASHFLOW, when_drawing_down=INFO)
def _latest_month_in_deficit(m: Metrics, limits: Limits) -> Outcome:
    if not m.months:
        return "cashflow"
    latest = m.months[-1]
    if not latest.in_deficit:
        return None
    return Fired([latest.deficit.source], {"month": latest.name, "deficit": latest.deficit})


@rule("FH_CASHFLOW_RISK_SUSTAINED", DANGER, Area.CASHFLOW, when_drawing_down=INFO)
def _two_months_in_deficit(m: Metrics, limits: Limits) -> Outcome:
    if len(m.months) < 2:
        return "two_months"
    if not m.sustained_deficit:
        return None
    earlier, latest = m.months[-2:]
    words = {"earlier": earlier.deficit, "latest": latest.deficit, "mean": mean_deficit(m.months[-2:])}
    return Fired(
        [latest.deficit.source, earlier.deficit.source],
        {**words, "earlier_month": earlier.name, "latest_month": latest.name},
    )


@rule("FH_DSR_HIGH", WARN, Area.DEBT)
def _dsr_high(m: Metrics, limits: Limits) -> Outcome:
    beyond = m.dsr and m.dsr.value > limits["dsr_critical"].value
    return None if beyond else _dsr_over(m, limits["dsr_high"])


@rule("FH_DSR_CRITICAL", DANGER, Area.DEBT)
def _dsr_critical(m: Metrics, limits: Limits) -> Outcome:
    return _dsr_over(m, limits["dsr_critical"])


@rule("FH_HIGH_RATE_LOAN", WARN, Area.DEBT)
def _high_rate_loan(m: Metrics, limits: Limits) -> Outcome:
    if m.household.loans is None:
        return "loans"
    if not (costly := m.costly_loans):
        known = all(loan.balance == 0 or None not in (loan.rate, loan.balance) for loan in m.household.loans)
        return None if known else "loan_rates"
    rows = [Source.row("loans", position) for position, _ in costly]
    interest = sum(Decimal(str(loan.rate)) * (loan.balance or 0) for _, loan in costly)
    source = Source.computed("yearly_interest", *rows, method=say.text("method.yearly_interest"))
    loans = (
        say(
            "item.loan",
            name=Figure.of("loan", loan.name, Unit.WORDS, row),
            rate=Figure.of("loan_rate", loan.rate or 0, Unit.RATE, row),
            balance=Figure.of("loan_balance", loan.balance or 0, Unit.WON, row),
        )
        for row, (_, loan) in zip(rows, costly, strict=True)
    )
    yearly = Figure.of("yearly_interest", interest, Unit.WON_PER_YEAR, source)
    return Fired(rows, {"loans": Sentence.join(", ", loans), "interest": yearly, "limit": limits["high_loan_rate"]})


@rule("FH_LIQUIDITY_SHORTAGE", DANGER, Area.LIQUIDITY)
def _liquidity_shortage(m: Metrics, limits: Limits) -> Outcome:
    if not (m.liquid and m.spending and m.reserve_months):
        return "cashflow" if m.liquid else "accounts"
    limit = limits["reserve_months"]
    needed = derived("reserve_needed", m.spending.value * limit.value, Unit.WON, m.spending, limit)
    if m.reserve_months.value >= limit.value:
        return None
    words = {"liquid": m.liquid, "months": m.reserve_months, "limit": limit, "gap": _gap(needed, m.liquid)}
    return Fired([m.liquid.source, m.spending.source], words)


@rule("FH_DEPOSIT_EXPIRING_SOON", INFO, Area.LIQUIDITY)
def _deposit_expiring(m: Metrics, limits: Limits) -> Outcome:
    if m.household.accounts is None:
        return "accounts"
    held = [(place, it) for place, it in enumerate(m.household.accounts) if it.kind in LIQUID_KINDS and it.balance != 0]
    due = sorted(
        (it.maturity, place, it.name)
        for place, it in held
        if it.maturity and 0 <= (it.maturity - m.household.as_of).days <= limits["deposit_notice_days"].value
    )
    if not due:
        fixed_term = (AccountKind.TIME_DEPOSIT, AccountKind.INSTALLMENT_SAVINGS)
        return "maturities" if any(it.kind in fixed_term and not it.maturity for _, it in held) else None
    rows = [Source.row("accounts", place) for _, place, _ in due]
    deposits = (
        say(
            "item.deposit",
            name=Figure.of("deposit", name, Unit.WORDS, row),
            day=Figure.of("maturity", day, Unit.DATE, row),
        )
        for row, (day, _, name) in zip(rows, due, strict=True)
    )
    return Fired(rows, {"deposits": Sentence.join(", ", deposits), "limit": limits["deposit_notice_days"]})


@rule("FH_MEDICAL_BURDEN_HIGH", WARN, Area.CASHFLOW)
def _medical_burden(m: Metrics, limits: Limits) -> Outcome:
    return _over_share(m.medical, m.income, limits["medical_share"]) if m.medical else "medical"


@rule("FH_COVERAGE_GAP_CANCER", WARN, Area.INSURANCE)
def _no_cancer_cover(m: Metrics, limits: Limits) -> Outcome:
    if "cancer" in m.covers:
        return None
    if not m.covers_known:
        return "covers"
    policies = [Source.row("insurance", position) for position in range(len(m.household.insurance or ()))]
    return Fired(policies or [Source.row("household")], {}, "" if policies else "uninsured")


@rule("FH_PREMIUM_BURDEN_HIGH", WARN, Area.INSURANCE)
def _premium_burden(m: Metrics, limits: Limits) -> Outcome:
    return _over_share(m.premiums, m.income, limits["premium_share"]) if m.premiums else "premiums"


@rule("FH_PENSION_INCOME_BELOW_PEER_P25", WARN, Area.CASHFLOW)
def _pension_below_peers(m: Metrics, limits: Limits) -> Outcome:
    if m.age is None:
        return "birth_date"
    for person in m.pensioners:
        if person.peers and isinstance(fired := _below_peers(person.peers), Fired):
            return Fired(fired.evidence, {**fired.words, "whose": say.text(f"whose.{person.role}")})
    if any(person.monthly is None for person in m.pensioners):
        return "pension"
    return "no_peers" if any(person.peers is None for person in m.pensioners) else None


@rule("FH_INCOME_BELOW_PEER_P25", INFO, Area.CASHFLOW)
def _income_below_peers(m: Metrics, limits: Limits) -> Outcome:
    return _below_peers(m.peers.get("monthly_income") or _why_no_peers(m, m.income, "income"))


@rule("FH_LIVING_COST_ABOVE_PEER_P75", INFO, Area.CASHFLOW)
def _living_cost_above_peers(m: Metrics, limits: Limits) -> Outcome:
    if not (peers := m.peers.get("living_cost_to_income")):
        return _why_no_peers(m, m.income, "income")
    return _over_share(m.living_cost, m.income, peers.p75)


@rule("FH_DEBT_ABOVE_PEER_P75", WARN, Area.DEBT)
def _debt_above_peers(m: Metrics, limits: Limits) -> Outcome:
    if not (peers := m.peers.get("debt_to_assets")):
        return _why_no_peers(m, m.debt_to_assets, "balances")
    return _over_share(m.debts, m.assets, max(peers.p75, limits["debt_to_assets"], key=lambda limit: limit.value))


def _gap(larger: Measure, smaller: Measure) -> Measure:
    return derived("gap", larger.value - smaller.value, larger.unit, larger, smaller)


def _why_no_peers(m: Metrics, own: Measure | None, needed_for_own: Need) -> Need:
    return needed_for_own if own is None else "birth_date" if m.age is None else "no_peers"


def _below_peers(peers: Peers | Need) -> Outcome:
    if isinstance(peers, str):
        return peers
    if peers.quarter != 1:
        return None
    words = {"own": peers.own, "p25": peers.p25, "median": peers.median, "gap": _gap(peers.p25, peers.own)}
    return Fired([peers.own.source], words, "estimated" if peers.estimated else "")


def _over_share(cost: Measure | None, whole: Measure | None, limit: Measure) -> Outcome:
    if cost and cost.value <= 0:
        return None
    if not (cost and whole and (share := ratio("share", cost, whole))):
        return "income"
    if share.value <= limit.value:
        return None
    excess = derived("excess", cost.value - whole.value * limit.value, cost.unit, cost, whole, limit)
    words = {"cost": cost, "whole": whole, "share": share, "limit": limit, "excess": excess}
    return Fired([cost.source, whole.source], words, "" if whole.value else "of_nothing")


def _dsr_over(m: Metrics, limit: Measure) -> Outcome:
    if m.debt_service is None:
        return "loan_payments" if m.household.loans else "loans"
    outcome = _over_share(m.debt_service, m.dsr_income, limit)
    if not (outcome or m.household.members) and _over_share(m.debt_service, m.income, limit):
        return "birth_date"  # it passes only if the income is a wage, and it may be a pension
    if not (isinstance(outcome, Fired) and m.dsr_income):
        return outcome
    # The loans are cited even where their payments were read from the ledger.
    loans = [
        Source.row("loans", position) for position, loan in enumerate(m.household.loans or ()) if loan.balance != 0
    ]
    words = {**outcome.words, "income": say.text(f"label.{m.dsr_income.name}")}
    return Fired([*loans, *outcome.evidence], words, outcome.wording)
