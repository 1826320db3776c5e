"""What clients were told during a run of faults, and how that differs from what is stored."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

Json = dict[str, Any]
EVENT_OF = {"roll": "dice_rolled", "shut": "tiles_shut", "resign": "seat_resigned"}


class Event(NamedTuple):
    seq: int
    type: str
    at: datetime
    data: str  # as JSON, since a long run keeps very many

    @classmethod
    def of(cls, seq: int, type: str, at: datetime, data: Json) -> "Event":
        return cls(seq, type, at, json.dumps(data, sort_keys=True))

    def has(self, **fields: Any) -> bool:
        return json.loads(self.data).items() >= fields.items()


Logs = dict[str, list[Event]]


class Move(NamedTuple):
    """One key's command, for a match that its sender saw at `version`."""

    key: str
    match: str
    version: int
    name: str
    body: Json

    def made(self, event: Event) -> bool:
        sent = {name: value for name, value in self.body.items() if name != "version"}
        return event.type == EVENT_OF[self.name] and event.has(**sent)


def events_in(answer: Json) -> list[Event]:
    return [Event.of(e["seq"], e["type"], datetime.fromisoformat(e["at"]), e["data"]) for e in answer["events"]]


def stored_logs(postgres: Any) -> Logs:
    """Straight from the table, so that no server's memory can stand in for it."""
    logs: Logs = defaultdict(list)
    for match, *event in postgres.execute("SELECT match_id::text, seq, type, at, data FROM games_event ORDER BY 1, 2"):
        logs[match].append(Event.of(*event))
    return logs


@dataclass
class Ledger:
    """Many threads append to it. It is read once they have ended."""

    acknowledged: list[tuple[str, Event]] = field(default_factory=list)
    accepted: list[Move] = field(default_factory=list)
    refused: list[Move] = field(default_factory=list)
    watched: list[tuple[str, list[Event]]] = field(default_factory=list)
    surprises: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # things to count

    def acknowledge(self, match: str, events: Iterable[Event]) -> None:
        self.acknowledged.extend([(match, event) for event in events])

    def lost(self, logs: Logs) -> Iterator[str]:
        for match, event in self.acknowledged:
            if (stored := _at(logs, match, event.seq)) != event:
                yield f"Match {match}: {event} was acknowledged, but the log has {stored}."

    def not_once(self, logs: Logs) -> Iterator[str]:
        """Accepted keys and people's stored moves must pair off, and every match must have been asked for."""
        claims = Counter((move.match, move.version + 1) for move in self.accepted)
        for move in self.accepted:
            if not (stored := _at(logs, move.match, move.version + 1)) or not move.made(stored):
                yield f"{move} was accepted, but the log has {stored}."
        known = {match for match, _ in self.acknowledged}
        for match, log in logs.items():
            if match not in known:
                yield f"Match {match} is stored, but nobody was told of it."
            for event in _moves_of_people(log):
                if (keys := claims[match, event.seq]) != 1:
                    yield f"Match {match}: {keys} keys account for {event}."

    def wrongly_refused(self, logs: Logs) -> Iterator[str]:
        """Only the clock can get in before a move that was sent with the current version."""
        for move in self.refused:
            if not (stored := _at(logs, move.match, move.version + 1)) or not stored.has(reason="timeout"):
                yield f"{move} was refused as stale, but the log has {stored}."

    def gaps(self, logs: Logs) -> Iterator[str]:
        for match, seen in self.watched:
            if seen != (log := logs.get(match, [])):
                odd = sorted(set(seen) ^ set(log))[:2]
                yield f"Match {match}: a watcher saw {[e.seq for e in seen]} of {len(log)} events. These differ: {odd}."


def _at(logs: Logs, match: str, seq: int) -> Event | None:
    return next((event for event in logs.get(match, ()) if event.seq == seq), None)


def _moves_of_people(log: list[Event]) -> list[Event]:
    """Hops moves with no key of its own. `verify` checks that it moved in turn."""
    seats = [seat for event in log if event.type == "match_started" for seat in json.loads(event.data)["seats"]]
    bots = [seat["seat"] for seat in seats if seat["kind"] == "bot"]
    return [event for event in log if event.type in EVENT_OF.values() and not any(event.has(seat=b) for b in bots)]
