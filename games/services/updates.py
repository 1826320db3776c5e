"""Tell every process of a change to a match: its watchers get an `Update`, and its players its new version."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import orjson

from common import times
from games.engine.events import Entry, Json
from games.engine.state import Match


def topic(match_id: str) -> str:
    return f"match:{match_id}"


def player_topic(player: str) -> str:
    """Its messages are a match's id and version: the match has changed, other than by a move in the middle of play."""
    return f"player:{player}"


class Outcome(NamedTuple):
    """A match, and the events that led to it. `body` is both as the API shows them."""

    match: Match
    entries: Sequence[Entry]
    body: Json

    @classmethod
    def of(cls, match: Match, shown: Json, entries: Sequence[Entry] = ()) -> Self:
        events = [entry.as_json() for entry in entries]
        return cls(match, entries, {"match": shown, "events": events, "now": times.stamp(times.now())})


class Update(NamedTuple):
    """The frame that takes a watcher from version `after` to `version`."""

    after: int
    version: int
    audience: Sequence[str] | None  # who may see it; None for anyone
    members: dict[str, list[int]]  # the seats that each moves for
    frame: str

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        match = outcome.match
        viewers = match.audience_at(times.now())
        audience = None if viewers is None else sorted(viewers)
        members = {member: match.moved_by(member) for member in match.members}
        frame = orjson.dumps({"type": "update"} | outcome.body).decode()
        return cls(match.version - len(outcome.entries), match.version, audience, members, frame)

    def encode(self) -> str:
        return f"{orjson.dumps(self[:-1]).decode()}\n{self.frame}"

    @classmethod
    def decode(cls, message: str) -> Self:
        head, _, frame = message.partition("\n")
        after, version, audience, members = orjson.loads(head)[:4]
        return cls(after, version, audience, members, frame)
