"""Finds and masks personal identifiers, leaving amounts, dates and ages as they were."""

from gotgan.base.privacy.identifier import Identifier, Kind
from gotgan.base.privacy.masking import Masked, find_identifiers, mask

__all__ = ["Identifier", "Kind", "Masked", "find_identifiers", "mask"]
