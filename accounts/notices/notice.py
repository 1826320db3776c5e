"""One thing to tell one player."""

from datetime import datetime
from typing import NamedTuple


class Notice(NamedTuple):
    """A message to one player. It holds ids and never names, so a rename or an erasure needs to change none."""

    type: str
    recipient: str
    at: datetime
    player: str | None = None  # whom it is from, or about
    match: str | None = None
    contest: str | None = None
    detail: str = ""  # which of its type's wordings it has, or a staff message's text
    version: int | None = None  # the match's, at the time
