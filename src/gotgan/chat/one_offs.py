"""`chat.changes` calls any new single sum `lump_sum`, though a smaller home or a severance is run as itself."""

from collections.abc import Mapping
from typing import Any

from gotgan.retirement.changes import NO_CHANGES, Changes

# Each with the field that dates it.
SUMS = {"lump_sum": "lump_sum_age", "downsize_amount": "downsize_age", "severance": None}


def as_one_lump_sum(changes: Changes, planned: Mapping[str, Any]) -> Changes:
    """Sums keep their own names where the plan already has one, or where they come at different ages."""
    values = changes.stated()
    sums = [field for field in SUMS if values.get(field) and not planned.get(field)]
    ages = {values.get(SUMS[field] or "") for field in sums}
    if len(ages) != 1:
        return changes
    total = sum(values[field] for field in sums)
    merged = {*sums, *(SUMS[field] for field in sums)}
    rest = {field: value for field, value in values.items() if field not in merged}
    return NO_CHANGES.plus(**rest | {"lump_sum": total, "lump_sum_age": ages.pop()})
