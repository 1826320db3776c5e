"""The matches that this process has lately replayed.

An entry may be behind the log, and nothing relies on it being current: a read fetches the events after it, and a
write that was decided on an old state is refused by the database.
"""

import threading
from collections import OrderedDict
from typing import NamedTuple

from games.engine.state import Match

SIZE = 10_000


class Stored(NamedTuple):
    match: Match
    secret: bytes

    def __repr__(self) -> str:
        return f"<match {self.match.id} at version {self.match.version}>"


_entries: OrderedDict[str, Stored] = OrderedDict()
_lock = threading.Lock()


def get(match_id: str) -> Stored | None:
    return _entries.get(match_id)


def put(stored: Stored) -> None:
    with _lock:
        _entries[stored.match.id] = stored
        _entries.move_to_end(stored.match.id)
        if len(_entries) > SIZE:
            _entries.popitem(last=False)
