"""Derive a match's rows from its state."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any
from uuid import UUID

from common.db import sql
from common.db.sql import Row
from games import models
from games.engine.draft import Draft
from games.engine.events import Entry
from games.engine.state import Match
from games.store.projections import Projection, Write


class Listing(Projection):
    """The rows by which matches are found."""

    tables = {models.Match: "id", models.Participant: "match_id", models.HeldSeat: "match_id"}

    def follow(self, before: Match, draft: Draft, cause: str | None) -> Write | None:
        return partial(write, draft.match, before) if are_affected(before, draft.match) else None

    def rows(self, match: Match, entries: Sequence[Entry]) -> Mapping[Any, Sequence[Row]]:
        return {
            models.Match: [match_row(match)],
            models.Participant: participant_rows(match),
            models.HeldSeat: held_seat_rows(match),
        }


def match_row(match: Match) -> Row:
    return {
        "id": UUID(match.id),
        "status": match.status,
        "kind": _kind(match),
        "visibility": match.visibility,
        "listed": match.visibility == "public" and not (match.quick and match.status == "waiting"),
        "rated": match.rated,
        "seats": len(match.seats),
        "clock_seconds": match.clock_seconds,
        "version": match.version,
        "created_at": match.created_at,
        "updated_at": match.updated_at,
        "due_at": match.due_at,
        "all_held": match.all_held,
    }


def participant_rows(match: Match) -> list[Row]:
    seats = {seat.player: seat.number for seat in match.seats}
    in_play = match.status == "playing"
    changed_at = max(filter(None, [match.started_at, match.merged_at])) if in_play else match.updated_at
    shared = {
        "status": match.status,
        "created_at": match.created_at,
        "changed_at": changed_at,
        "ended_at": match.ended_at,
    }
    return [
        {
            "match_id": UUID(match.id),
            "player_id": UUID(player),
            "seat": seats.get(player),
            "is_host": player == match.host,
        }
        | shared
        for player in match.members
    ]


def held_seat_rows(match: Match) -> list[Row]:
    held = [seat for seat in match.free_seats if seat.held_for] if match.status == "waiting" else []
    return [{"match_id": UUID(match.id), "player_id": UUID(seat.held_for), "seat": seat.number} for seat in held]


def are_affected(before: Match, after: Match) -> bool:
    """Whether more has changed than the version and the times, which the append itself writes."""
    return after.status != "playing" or before.status != "playing" or before.members != after.members


def write(match: Match, before: Match) -> None:
    sql.upsert(models.Match, [match_row(match)])
    if before.status == "waiting" and any(seat.held_for for seat in before.seats):
        sql.execute("DELETE FROM games_heldseat WHERE match_id = %s", [UUID(match.id)])
        sql.insert(models.HeldSeat, held_seat_rows(match))
    sql.upsert(models.Participant, participant_rows(match))
    if before.members - match.members:
        models.Participant.objects.filter(match_id=match.id).exclude(player_id__in=match.members).delete()


def _kind(match: Match) -> str:
    kinds = [seat.kind for seat in match.seats]
    if match.quick:
        return "quick"
    if "open" in kinds or len(match.members) > 1:
        return "online"
    if match.solo:
        return "solo"
    return "local" if len(kinds) - kinds.count("bot") > 1 else "bot"
