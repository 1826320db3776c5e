"""Check a saved record, with no database."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from typing import Any

import orjson
from rest_framework.serializers import DateTimeField, ListSerializer, Serializer

from common.api.fields import Boolean, Id, Text
from common.api.parsing import parse_json, validate
from common.errors import Invalid, Malformed
from common.times import stamp
from games.api import shapes
from games.api.event_shapes import EVENTS, ContestBoard
from games.engine.audit import Discrepancy, audit
from games.engine.events import FORMATS, TYPES, Entry, MatchCancelled, MatchFinished, format_of
from games.engine.state import Match
from games.services import present
from games.store.details import Details


class _SavedSeat(shapes.Seat):
    held_for = shapes.AwaitedPlayer(allow_null=True, required=False)
    deleted = Boolean(required=False)
    username = Text(allow_null=True, required=False)
    avatar = Text(allow_null=True, required=False)


class _SavedMatch(shapes.Match):
    """A record from an earlier release may lack these fields."""

    updated_at = DateTimeField(required=False)
    started_at = DateTimeField(allow_null=True, required=False)
    ended_at = DateTimeField(allow_null=True, required=False)
    contest = ContestBoard(allow_null=True, required=False)
    rematch_of = Id(allow_null=True, required=False)
    seats = _SavedSeat(many=True)


def verify_record(raw: bytes) -> Match:
    """Return the record's match, or raise a Discrepancy that says what is wrong with it."""
    try:
        return _verify(parse_json(raw, parse_float=_whole_if_it_is))
    except Malformed as error:
        raise Discrepancy(str(error)) from error
    except OverflowError as error:
        raise Discrepancy("a time in it is out of range") from error


def _whole_if_it_is(text: str) -> float:
    """Read 1.0 as 1, since some tools write every number that way."""
    return int(number) if (number := float(text)).is_integer() else number


def _verify(record: Any) -> Match:
    if not isinstance(record, dict) or not {"format", "match", "events"} <= record.keys():
        raise Discrepancy("a record is a JSON object with format, match and events")
    if type(record["format"]) is not int or record["format"] not in FORMATS:
        raise Discrepancy(f"its format is {record['format']!r}, and this version reads formats 1 to {FORMATS[-1]}")
    if not isinstance(record["events"], list):
        raise Discrepancy("events is not a list")
    saved = _known(_blank(_SavedMatch), record["match"])
    fields = _checked("match", _SavedMatch, saved)
    # Tools that rewrite JSON may spell a time another way.
    shown = saved | {name: stamp(at.astimezone(UTC)) for name, at in fields.items() if isinstance(at, datetime)}
    if fields.get("contest"):
        shown["contest"] = saved["contest"] | {"ends_at": stamp(fields["contest"]["ends_at"].astimezone(UTC))}
    entries = [_entry(position, event) for position, event in enumerate(record["events"], 1)]
    if record["format"] != format_of(entries):
        raise Discrepancy(f"its format is {record['format']}, but its events make it format {format_of(entries)}")
    endings = [entry.event for entry in entries if isinstance(entry.event, MatchFinished | MatchCancelled)]
    match = audit(record["match"]["id"], entries, bytes.fromhex(endings[0].secret) if endings else None)
    replayed = orjson.loads(orjson.dumps(present.match_json(match, Details())))
    for path, found, expected in _differences("match", shown, replayed):
        raise Discrepancy(f"{path} is {found!r}, but the events give {expected!r}")
    return match


def _entry(position: int, event: Any) -> Entry:
    kind = event.get("type") if isinstance(event, dict) else None
    if not isinstance(kind, str) or kind not in EVENTS:
        raise Discrepancy(f"event {position} has no known type: {kind!r}")
    # Under a rule that this version does not know, the game is another one.
    fields = _checked(f"event {position}", EVENTS[kind], _known(_blank(EVENTS[kind]), event, whole="rules"))
    return Entry(fields["seq"], fields["at"].astimezone(UTC), TYPES[kind].from_data(fields["data"]))


@cache
def _blank(shape: Any) -> Any:
    return shape()


def _known(field: Any, data: Any, whole: str | None = None) -> Any:
    """Pass over the fields that a later version has added, except within the one called `whole`."""
    if isinstance(field, ListSerializer) and isinstance(data, list):
        return [_known(field.child, item) for item in data]
    if isinstance(field, Serializer) and isinstance(data, dict) and not (whole and field.field_name == whole):
        return {name: _known(field.fields[name], value, whole) for name, value in data.items() if name in field.fields}
    return data


def _checked(what: str, shape: Any, data: Any) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise Discrepancy(f"{what} is not a JSON object")
    try:
        return validate(shape, data)
    except Invalid as invalid:
        name, messages = next(iter(invalid.errors.items()))
        raise Discrepancy(f"{what}: {name}: {messages[0]}") from invalid


def _differences(path: str, saved: Any, expected: Any) -> Iterator[tuple[str, Any, Any]]:
    if isinstance(saved, dict) and isinstance(expected, dict):
        # A deadline moves after an outage, and the others are not in the log.
        for name in sorted(saved.keys() - {"name", "username", "avatar", "deleted", "rematch_of", "deadline"}):
            yield from _differences(f"{path}.{name}", saved[name], expected.get(name))
    elif isinstance(saved, list) and isinstance(expected, list) and len(saved) == len(expected):
        for index, pair in enumerate(zip(saved, expected, strict=True)):
            yield from _differences(f"{path}.{index}", *pair)
    elif saved != expected:
        yield path, saved, expected
