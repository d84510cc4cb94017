"""What a plan leaves behind, which is the other side of spending the home."""

import numpy as np

from gotgan.base.figures import Assumption, Figure, Source, Unit
from gotgan.retirement.narration import wording
from gotgan.retirement.projection import Projection

HOME_LOAN_PREMIUM = 0.02  # 주택연금's interest, over inflation


def estate(projection: Projection) -> int:
    """Accounts and property less debts, at the end of the path with no randomness."""
    situation, end = projection.situation, projection.steady[-1]
    facts, move = situation.facts, situation.downsizing
    others = sum(it.market for it in facts.estates if it is not facts.home and it.kind != "vehicle")
    home = facts.home.market * (move.kept if move else 1) if facts.home else 0
    owed = facts.loans.balances[situation.years] / end["prices"]
    # Heirs never owe more on a home pension than the home fetches.
    return wording.about(end["wealth"] + others + max(home - _home_loan(projection, home), 0) - owed)


def assumptions(base: Projection, pledged: Projection) -> list[Assumption]:
    """What a comparison with 주택연금 rests on, beyond the plan's own."""
    law, source = base.bench.facts.law, Source.assumed("home_loan_rate")
    loan = wording.say(
        "home.loan",
        rate=Figure.of("home_loan_rate", base.situation["inflation_rate"] + HOME_LOAN_PREMIUM, Unit.RATE, source),
        first_fee=law.figure("home_pension.first_fee"),
        yearly_fee=law.figure("home_pension.yearly_fee"),
    )
    of_the_pension = (it for it in pledged.situation.choices.assumptions() if it.field.startswith("plan.home_pension"))
    return [
        *(() if base.situation.home_pension else of_the_pension),
        Assumption(field="home_loan_rate", statement=loan),
    ]


def _home_loan(projection: Projection, home: float) -> float:
    """Everything that 주택연금 has paid, with its interest and guarantee fees."""
    situation, law = projection.situation, projection.bench.facts.law
    if not (pledge := situation.home_pension):
        return 0
    growth = 1 + (HOME_LOAN_PREMIUM + law.floats["home_pension.yearly_fee"]) / (1 + situation["inflation_rate"])
    length = projection.terms["length"][pledge.year : situation.years]
    paid = projection.steady["home_pension"][pledge.year :] * length
    years_left = length.sum() - np.cumsum(length) + length / 2
    opening = (pledge.paid_before + home * law.floats["home_pension.first_fee"]) * bool(len(length))
    return float(opening * growth ** length.sum() + paid @ growth**years_left)
