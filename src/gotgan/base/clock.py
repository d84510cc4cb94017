"""The date that stands in where a caller gave none. No calculation reads the clock itself."""

from datetime import date, datetime, timedelta, timezone

_KOREA = timezone(timedelta(hours=9))


def today() -> date:
    return datetime.now(_KOREA).date()
