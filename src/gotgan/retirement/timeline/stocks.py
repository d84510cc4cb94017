"""How the stocks outside pension accounts and ISAs are taxed, as multiples of the interest and dividends."""

import numpy as np

from gotgan.law import InForce
from gotgan.retirement.engine.layout import APART_TIERS, Terms
from gotgan.retirement.engine.markets import RETURNS, TAXED_YIELDS, Mix
from gotgan.retirement.inputs.situation import Situation


def lay_out(situation: Situation, terms: Terms) -> None:
    plan, mix = situation.facts.household.plan, situation.uncertainty.mix
    if plan.korean_stock_share:
        _dividends(situation, terms, plan.korean_stock_share * mix.stocks * TAXED_YIELDS.stocks / mix.of(TAXED_YIELDS))
    if plan.foreign_stock_share:
        situation.choices.assume("plan.foreign_stock_share", "gains_taken_yearly")
        terms["foreign_gains"] = plan.foreign_stock_share * price_gains(mix)
        terms["gains_allowance_fixed"], terms["gains_rate"] = terms_of_gains(situation.trace.law("sheltered_tax"))


def price_gains(mix: Mix) -> float:
    """On all the stocks, as expected."""
    return mix.stocks * (RETURNS.stocks - TAXED_YIELDS.stocks) / mix.of(TAXED_YIELDS)


def terms_of_gains(law: InForce) -> tuple[float, float]:
    """(What each person gains untaxed in a year, the rate with local tax.)"""
    return law["shares.basic_deduction"], float(law["shares.foreign_rate"] * (1 + law["tax.local_share"]))


def _dividends(situation: Situation, terms: Terms, korean: float) -> None:
    law, years = situation.trace.law("income_tax"), situation.calendar.law_years[: len(terms)]
    terms["korean_dividends"], terms["gross_up"] = korean, [law.in_year(it)["tax.gross_up"] for it in years]
    if share := situation.facts.household.plan.high_dividend_share:
        is_open = np.array([law.in_year(it)["tax.high_dividend_election"] for it in years])
        terms["high_dividends"], scale = korean * share * is_open, law["tax.high_dividend_scale"]
        for tier in range(APART_TIERS):
            terms[f"apart_from_{tier}"], terms[f"apart_rate_{tier}"] = scale[min(tier, len(scale) - 1)]
