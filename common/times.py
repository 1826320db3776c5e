"""Times are UTC and whole milliseconds, so what is stored is exactly what is shown."""

from datetime import UTC, datetime, timedelta
from functools import lru_cache

# Only a sandbox changes it.
ahead = timedelta(0)


def now() -> datetime:
    return to_the_millisecond(datetime.now(UTC) + ahead)


def to_the_millisecond(moment: datetime) -> datetime:
    return moment.replace(microsecond=moment.microsecond // 1000 * 1000)


@lru_cache(maxsize=512)
def stamp(moment: datetime) -> str:
    """Write a UTC time as 2030-01-31T12:00:00.000Z."""
    return moment.isoformat(timespec="milliseconds")[:23] + "Z"
