"""What came of sending a push."""

from datetime import datetime, timedelta
from typing import NamedTuple

# The least pauses before another try. Apple and Google both forbid quicker ones.
SHORT_PAUSE = timedelta(seconds=10)
AFTER_A_429 = timedelta(minutes=1)


class Answer(NamedTuple):
    """With nothing but `text`, the push is given up. The text is logged, so it holds no token."""

    text: str
    is_accepted: bool = False
    pause: timedelta | None = None  # try again, but no sooner than this
    gone_since: datetime | None = None  # drop the token, unless it was registered after this


class TemporaryFailure(Exception):
    """The push did not get as far as an answer from its service. It is tried again."""

    def __init__(self, text: str, pause: timedelta = SHORT_PAUSE) -> None:
        self.answer = Answer(text, pause=pause)
