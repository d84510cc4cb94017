"""Finds and masks personal identifiers, leaving amounts, dates and ages as they were."""

from gotgan.privacy.identifier import Identifier, Kind
from gotgan.privacy.masking import Masked, find_identifiers, mask

__all__ = ["Identifier", "Kind", "Masked", "find_identifiers", "mask"]
