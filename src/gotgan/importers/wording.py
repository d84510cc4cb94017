"""The messages of an import, and how they name a place in a file."""

from gotgan.base.messages import Catalog, Text

message = Catalog(__file__)


def place(sheet: str | None, row: int, column: str | None = None) -> Text:
    parts = (sheet and Text.verbatim(sheet), message("place.row", row=row), column and Text.verbatim(column))
    return Text.join(", ", (part for part in parts if part))
