"""The date that stands in where a caller gave none. No calculation reads the clock itself."""

from datetime import date, datetime, time, timedelta, timezone

KOREA = timezone(timedelta(hours=9))


def today() -> date:
    return datetime.now(KOREA).date()


def start_of(day: date) -> datetime:
    return datetime.combine(day, time.min, KOREA)
