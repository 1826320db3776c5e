"""Append a command's events, with its receipt and derived rows: all of it, or none."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple
from uuid import UUID

import orjson
import psycopg
from django.db import IntegrityError, connections, transaction

from common import sql
from games import models
from games.engine.draft import Draft
from games.engine.events import Entry
from games.engine.state import Match
from games.store import cache, invites, log, names, projections, rows
from games.store.names import Names
from games.store.receipts import Claim, KeyTaken


class Overtaken(Exception):
    """The match is no longer as the command found it."""


class Change(NamedTuple):
    """All that one command stores, worked out before any lock is taken."""

    before: Match
    draft: Draft
    claim: Claim | None
    # Accepted from callers that worked these two out themselves, and not read: `writes` covers them.
    results: Sequence[Any] = ()
    notifications: Sequence[Any] = ()
    writes: Sequence[projections.Write] | None = None


def prepare(nothing: Match, secret: bytes, local_names: Mapping[int, str]) -> None:
    """Make room for a new match, at version 0, in the transaction that appends its first events."""
    models.Secret.objects.create(match_id=nothing.id, dice=secret, invite_code=invites.new_code())
    models.LocalName.objects.bulk_create(
        models.LocalName(match_id=nothing.id, seat=seat, name=name) for seat, name in local_names.items()
    )
    sql.insert(models.Match, [rows.match_row(nothing)])


def whole_log(before: Match, draft: Draft) -> list[Entry]:
    """The stored events that led to `before`, then the draft's."""
    earlier = log.entries(before.id, until=before.version) if before.version else []
    if len(earlier) != before.version or (earlier and earlier[-1].at != before.updated_at):
        raise Overtaken
    return earlier + draft.entries


def append(change: Change) -> Names:
    """Raise Overtaken unless the log still ends at `before`. Return the seats' names, which every answer needs."""
    before, draft, claim = change[:3]
    match, on_postgresql = draft.match, connections["default"].vendor == "postgresql"
    writes = projections.follow(before, draft, None) if change.writes is None else change.writes
    with nullcontext() if on_postgresql and not writes else transaction.atomic():
        found = _in_one_statement(before, draft, claim) if on_postgresql else _in_steps(before, draft, claim)
        for write in writes:
            write()
    stored = cache.Stored(match, draft.secret)
    transaction.on_commit(lambda: cache.put(stored))
    return found


# The update queues rivals on the match's row, and matches nothing for those that come second. The events' primary
# key stands behind it: two events can never share a seq.
_MOVE_ON = """
    UPDATE games_match SET version = %s, updated_at = %s, due_at = %s
    WHERE id = %s AND version = %s AND updated_at = %s
    RETURNING id, version, updated_at
"""
APPEND = f"""
WITH moved AS ({_MOVE_ON}), logged AS (
    INSERT INTO games_event (match_id, seq, type, at, data)
    SELECT id, seq, type, updated_at, data
    FROM moved, jsonb_to_recordset(%s::jsonb) AS event(seq int, type text, data jsonb)
), receipted AS (
    INSERT INTO games_receipt (key, fingerprint, match_id, first_seq, last_seq)
    SELECT key, fingerprint, id, first_seq, version
    FROM moved, (SELECT %s::uuid AS key, %s::uuid AS fingerprint, %s::int AS first_seq) AS claim WHERE key IS NOT NULL
)
SELECT (
    SELECT json_object_agg(owner, name)::text FROM (
        SELECT id::text AS owner, name FROM accounts_player WHERE id = ANY(%s::uuid[])
        UNION ALL SELECT seat::text, name FROM games_localname WHERE match_id = moved.id
    ) AS names
) FROM moved
"""


def _moving_on(before: Match, match: Match) -> list[Any]:
    return [match.version, match.updated_at, match.due_at, UUID(match.id), before.version, before.updated_at]


def _in_one_statement(before: Match, draft: Draft, claim: Claim | None) -> Names:
    match = draft.match
    events = orjson.dumps([{"seq": seq, "type": event.type, "data": event.data()} for seq, _, event in draft.entries])
    receipt, players = [*(claim or (None, None)), before.version + 1], "{" + ",".join(match.players) + "}"
    try:
        found = sql.run(APPEND, [*_moving_on(before, match), events.decode(), *receipt, players])
    except IntegrityError as error:
        if isinstance(error.__cause__, psycopg.Error) and error.__cause__.diag.table_name == "games_receipt":
            raise KeyTaken from error
        raise
    if not found:
        raise Overtaken
    return orjson.loads(found[0][0] or "{}")


def _in_steps(before: Match, draft: Draft, claim: Claim | None) -> Names:
    match, own = draft.match, {"match_id": UUID(draft.match.id)}
    if not sql.run(_MOVE_ON, _moving_on(before, match)):
        raise Overtaken
    events = [
        own | {"seq": seq, "type": event.type, "at": at, "data": orjson.dumps(event.data()).decode()}
        for seq, at, event in draft.entries
    ]
    sql.insert(models.Event, events)
    if claim:
        try:
            receipt = claim._asdict() | own | {"first_seq": before.version + 1, "last_seq": match.version}
            sql.insert(models.Receipt, [receipt])
        except IntegrityError as error:
            raise KeyTaken from error
    return names.of(match)
