"""Append a command's events, with its receipt and derived rows: all of it, or none."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple
from uuid import UUID

import orjson
import psycopg
from django.db import IntegrityError

from common.db import commits, database, sql
from common.runtime import lanes
from common.runtime.batching import batched
from games import models
from games.engine.draft import Draft
from games.engine.events import Entry
from games.engine.state import Match
from games.store import cache, details, invites, listing, log, projections
from games.store.details import Details
from games.store.receipts import Claim, KeyTaken


class Overtaken(Exception):
    """The match is no longer as the command found it."""


class Change(NamedTuple):
    """All that one command stores, worked out before any lock is taken."""

    before: Match
    draft: Draft
    claim: Claim | None
    writes: Sequence[projections.Write]


def prepare(nothing: Match, secret: bytes, local_names: Mapping[int, str]) -> None:
    """Make room for a new match, at version 0, in the transaction that appends its first events."""
    own = {"match_id": UUID(nothing.id)}
    invites.store_secret(nothing.id, secret)
    sql.insert(models.LocalName, [own | {"seat": seat, "name": name} for seat, name in local_names.items()])
    sql.insert(models.Match, [listing.match_row(nothing)])


def whole_log(before: Match, draft: Draft) -> list[Entry]:
    """The stored events that led to `before`, then the draft's."""
    earlier = log.entries(before.id, until=before.version) if before.version else []
    if len(earlier) != before.version or (earlier and earlier[-1].at != before.updated_at):
        raise Overtaken
    return earlier + draft.entries


def append(change: Change) -> Details:
    """Raise Overtaken unless the log still ends at `before`. Return the match's details, which every answer needs."""
    had_committed = commits.made.get()
    found = _LOCKED if change.writes or database.current().in_atomic_block else _with_others(change)
    if found is _LOCKED:
        lanes.step_aside()
        with sql.transaction():
            (found,) = _log([change], APPEND)
            for write in change.writes if isinstance(found, Details) else ():
                write()
    # A batch commits outside this work's context, and a change that was overtaken has stored nothing.
    commits.made.set(had_committed or (isinstance(found, Details) and not database.current().in_atomic_block))
    if not isinstance(found, Details):
        raise Overtaken
    stored = cache.Stored(change.draft.match, change.draft.secret)
    database.after_commit(lambda: cache.put(stored))
    return found


def check() -> None:
    """Raise an outage if no move could be stored now. A standby or a role without rights refuses even none."""
    if database.current().vendor == "postgresql":
        _log([], _APPEND_WITHOUT_WAITING)
    database.check_storing()


@batched
def _with_others(changes: Sequence[Change]) -> list[Details | object]:
    """Plain moves, committed together. None of them waits for a row's lock, which would hold up the rest."""
    return _log(changes, _APPEND_WITHOUT_WAITING)


# Each change gets its match's details if it was stored, and otherwise one of these.
_STALE, _LOCKED = object(), object()
# The row's lock queues rivals, and the condition matches nothing for those that come second. The events' primary key
# stands behind it: two events can never share a seq.
_UNCHANGED = "id = change.id AND version = change.old_version AND updated_at = change.old_updated_at"
APPEND = f"""
WITH change AS (
    SELECT * FROM json_to_recordset(%s::json) AS change(
        number int, id uuid, old_version int, old_updated_at timestamptz, version int, updated_at timestamptz,
        due_at timestamptz, events jsonb, key uuid, fingerprint uuid, players uuid[]
    )
), free AS (
    SELECT change.* FROM change, LATERAL (SELECT FROM games_match WHERE {_UNCHANGED} FOR NO KEY UPDATE) AS locked
), moved AS (
    UPDATE games_match AS old SET version = free.version, updated_at = free.updated_at, due_at = free.due_at
    FROM free WHERE old.id = ANY(ARRAY(SELECT id FROM free)) AND old.id = free.id
    RETURNING free.*
), logged AS (
    INSERT INTO games_event (match_id, seq, type, at, data)
    SELECT id, seq, type, updated_at, data
    FROM moved, jsonb_to_recordset(events) AS event(seq int, type text, data jsonb)
), receipted AS (
    INSERT INTO games_receipt (key, fingerprint, match_id, first_seq, last_seq)
    SELECT key, fingerprint, id, old_version + 1, version FROM moved WHERE key IS NOT NULL ORDER BY key
)
SELECT CASE WHEN number IN (SELECT number FROM moved) THEN (
    SELECT json_build_array(
        coalesce(json_object_agg(owner, name), '{{}}'), coalesce(json_object_agg(owner, username), '{{}}'),
        coalesce(json_object_agg(owner, avatar), '{{}}'),
        (SELECT follows_id FROM games_rematch WHERE match_id = change.id)
    )::text FROM (
        SELECT who::text AS owner, name, username, avatar FROM unnest(players) AS who, LATERAL (
            SELECT name, username, avatar FROM accounts_player WHERE id = who AND deleted_at IS NULL LIMIT 1
        ) AS player
        UNION ALL SELECT seat::text, name, NULL, NULL FROM games_localname WHERE match_id = change.id
    ) AS people
) ELSE (SELECT 'locked' FROM games_match WHERE {_UNCHANGED}) END
FROM change ORDER BY number
"""
_APPEND_WITHOUT_WAITING = APPEND.replace("FOR NO KEY UPDATE", "FOR NO KEY UPDATE SKIP LOCKED")
_MOVE_ON = """
    UPDATE games_match SET version = %s, updated_at = %s, due_at = %s
    WHERE id = %s AND version = %s AND updated_at = %s
    RETURNING id
"""


def _log(changes: Sequence[Change], statement: str) -> list[Details | object]:
    if database.current().vendor == "sqlite":
        with sql.transaction():
            return [_in_steps(change.before, change.draft, change.claim) for change in changes]
    try:
        found = sql.run(statement, [orjson.dumps([*map(_as_json, changes, count())]).decode()])
    except IntegrityError as error:
        if isinstance(error.__cause__, psycopg.Error) and error.__cause__.diag.table_name == "games_receipt":
            raise KeyTaken from error
        raise
    return [
        _STALE if text is None else _LOCKED if text == "locked" else Details(*orjson.loads(text)) for (text,) in found
    ]


def _as_json(change: Change, number: int) -> sql.Row:
    before, match, (key, fingerprint) = change.before, change.draft.match, change.claim or (None, None)
    return {
        "number": number,
        "id": match.id,
        "old_version": before.version,
        "old_updated_at": before.updated_at,
        "version": match.version,
        "updated_at": match.updated_at,
        "due_at": match.due_at,
        "events": [{"seq": seq, "type": event.type, "data": event.data()} for seq, _, event in change.draft.entries],
        "key": key,
        "fingerprint": fingerprint,
        "players": details.players_in(match),
    }


def _in_steps(before: Match, draft: Draft, claim: Claim | None) -> Details | object:
    match, own = draft.match, {"match_id": UUID(draft.match.id)}
    moving_on = [match.version, match.updated_at, match.due_at, UUID(match.id), before.version, before.updated_at]
    if not sql.run(_MOVE_ON, moving_on):
        return _STALE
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
    return details.of(match)
