"""Statements from a companyfacts document saved on disk."""

import gzip
import json
import zlib
from datetime import date
from pathlib import Path

from pydantic_core import from_json

from gotgan.base.errors import BadInput, Problem, TooLarge
from gotgan.base.messages import Catalog
from gotgan.research.statements.assemble import assemble
from gotgan.research.statements.companyfacts import read_companyfacts
from gotgan.research.statements.model import Statements
from gotgan.research.unreadable import UNREADABLE

_text = Catalog(__file__)

MAX_MEGABYTES = 64  # the largest filers' documents are under 10


def saved_statements(path: Path, quarters: int, as_of: date | None) -> Statements:
    def problem(key: str, **words: str | int) -> Problem:
        return Problem(_text(f"file.{key}", **words), file=str(path))

    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            content = file.read(MAX_MEGABYTES * 2**20 + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise BadInput(problem("unreadable", reason=getattr(error, "strerror", None) or str(error))) from None
    if len(content) > MAX_MEGABYTES * 2**20:
        raise TooLarge(problem("too_large", limit=MAX_MEGABYTES))
    try:
        document = from_json(content.decode(json.detect_encoding(content)))
    except ValueError as error:
        raise BadInput(problem("not_json", reason=str(error))) from None
    try:
        book = read_companyfacts(document, as_of)
    except UNREADABLE:
        raise BadInput(problem("not_companyfacts")) from None
    return assemble(book, quarters, as_of)
