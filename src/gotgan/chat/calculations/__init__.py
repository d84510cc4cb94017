"""Taxes, premiums, benefits and loan payments, worked out from a message's amounts and the household's facts."""

from gotgan.chat.calculations.reading import Worked, read

__all__ = ["Worked", "read"]
