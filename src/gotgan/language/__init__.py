"""Quantities and dates as Korean and English speakers write them, each with the span it was read from."""

from gotgan.language.cells import read_day, read_month, read_rate, read_whole, read_won
from gotgan.language.dates import Period, periods
from gotgan.language.detector import stray_quantities
from gotgan.language.quantities import Quantity, quantities
from gotgan.language.spans import Normalised, Span, normalise
from gotgan.language.units import Kind

__all__ = [
    "Kind",
    "Normalised",
    "Period",
    "Quantity",
    "Span",
    "normalise",
    "periods",
    "quantities",
    "read_day",
    "read_month",
    "read_rate",
    "read_whole",
    "read_won",
    "stray_quantities",
]
