"""Numbers as people see them: each with its unit, its display text and its source."""

from gotgan.base.figures.display import Unit, display
from gotgan.base.figures.figure import Figure, Record, Source, SourceKind
from gotgan.base.figures.sentence import Assumption, Phrasebook, Sentence

__all__ = ["Assumption", "Figure", "Phrasebook", "Record", "Sentence", "Source", "SourceKind", "Unit", "display"]
