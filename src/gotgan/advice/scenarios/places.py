"""Writes into a household's JSON, at a what-if's place such as `spouse.national_pension.start_age`."""

from typing import Any

Fields = dict[str, Any]


def member_of(fields: Fields, role: str) -> Fields:
    return next((it for it in fields["members"] if it["role"] == role), {})


def within(part: Fields, *path: str) -> Fields:
    """Makes whatever is missing on the way."""
    for name in path:
        part[name] = part.get(name) or {}
        part = part[name]
    return part


def put(fields: Fields, place: str, value: Any) -> None:
    start, *path, last = place.split(".")
    within(fields["plan"] if start == "plan" else member_of(fields, start), *path)[last] = value
