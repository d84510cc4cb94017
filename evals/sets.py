"""Reading a set, and holding the product to it line by line."""

import json
from pathlib import Path

KNOWN_MISS = "known_miss"


def read_set(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def surprises(lines, missed_ids):
    """Lines missed without the tag, and tagged lines that now pass. A count would let one fix hide one regression."""
    known = {line["id"] for line in lines if KNOWN_MISS in line.get("tags", ())}
    return {"newly missed": sorted(set(missed_ids) - known), "no longer missed": sorted(known - set(missed_ids))}


NO_SURPRISES = surprises([], [])
