"""How much one import takes. A household's ten years are about 30,000 rows and 2 MB."""

from gotgan.base.errors import Problem, TooLarge
from gotgan.importers.wording import message

MEGABYTE = 2**20
MAX_FILES = 200
MAX_TOTAL_BYTES = 100 * MEGABYTE
MAX_UNPACKED_BYTES = 300 * MEGABYTE
MAX_DOCUMENT_BYTES = 1 * MEGABYTE  # a household file or a rules file
MAX_DOCUMENT_VALUES = 60_000  # a household with every section full has 45,000
MAX_ZIP_DEPTH = 2
MAX_DOCUMENT_DEPTH = 16
MAX_TABLES = 1_000  # each is compared with each other one
MAX_ROWS = 500_000
MAX_CELLS = 10_000_000  # in the rectangle that a sheet spans
MAX_PROBLEMS = 30  # listed for one table; a wrong column makes thousands


def check(amount: int, limit: int, what: str, file: str | None = None) -> None:
    if amount > limit:
        shown = f"{limit // MEGABYTE} MB" if what.endswith("bytes") else f"{limit:,}"
        raise TooLarge(Problem(message(f"limit.{what}", limit=shown), file=file))
