"""Read what is typed on a command line."""

from argparse import ArgumentTypeError
from datetime import UTC, datetime


def time(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise ArgumentTypeError(f"{text!r} is not a time like 2030-01-31 or 2030-01-31T12:00 (UTC)") from None
