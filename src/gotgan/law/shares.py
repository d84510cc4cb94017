"""Tax on one person's listed shares, outside an ISA or a pension account, with local tax."""

from gotgan.law.book import InForce
from gotgan.law.scales import floor10, tiered


def dividend_tax_rate(law: InForce, *, from_us: bool) -> float:
    """As withheld. What the US took is credited against Korea's withholding (소득세법 제129조 제4항)."""
    abroad = law["shares.us_withholding"] if from_us else 0
    rate: float = abroad + max(law["tax.financial_rate"] - abroad, 0) * (1 + law["tax.local_share"])
    return rate


def trading_tax(law: InForce, proceeds: float) -> int:
    """증권거래세 on a sale on a Korean exchange, gain or loss."""
    return floor10(proceeds * law["shares.trading_tax"])


def gains_are_taxed(law: InForce, held: float, *, foreign: bool) -> bool:
    """On a Korean exchange only a 대주주 is taxed. That goes by last year's closing holding, or by a stake of 1-2%."""
    return foreign or held >= law["shares.large_holder_from"]


def share_gains_tax(law: InForce, proceeds: float, cost: float, *, foreign: bool) -> int:
    """양도소득세 on selling a whole holding, with no other gain or loss on shares that year."""
    if not gains_are_taxed(law, proceeds, foreign=foreign):
        return 0
    base = max(proceeds - cost - (0 if foreign else trading_tax(law, proceeds)) - law["shares.basic_deduction"], 0)
    national = floor10(base * law["shares.foreign_rate"] if foreign else tiered(base, law["shares.large_holder_scale"]))
    return national + floor10(national * law["tax.local_share"])
