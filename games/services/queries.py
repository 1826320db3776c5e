"""Read matches, as far as the viewer may see them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from uuid import UUID

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet

from common import limits, times
from common.db.chunks import batches, batches_by_weight
from common.errors import Invalid, NotFound, gettext_noop
from games import models
from games.engine import lobby, refusals
from games.engine.events import Entry, Event, Json, PlayerMerged, SeatDeclined, SeatLeft, format_of
from games.engine.evolve import replay
from games.engine.state import Match
from games.services import present
from games.services.updates import Outcome
from games.store import heartbeat, invites, log, lookups


def visible(viewer: str | None, match_id: str) -> Match:
    match = log.load(match_id).match
    if not match.visible_to(viewer, times.now()):
        raise NotFound
    return match


def as_of(match: Match, seq: int) -> Json:
    if seq > match.version:
        raise Invalid({"at": [gettext_noop("The match has no such event.")]})
    if seq == match.version:
        return present.show(match)
    return present.show_past(replay(match.id, log.entries(match.id, until=seq)))


def last_seen_by(player: str, match_id: str) -> Json:
    """A match that is or was the player's: as it is now or, if they have left a private one, as they left it."""
    match = log.load(match_id).match
    if match.visible_to(player):
        return present.show(match)
    return as_of(match, [seq for seq, _, event in history(match) if _who_goes(event) == player][-1])


def _who_goes(event: Event) -> str | None:
    if isinstance(event, PlayerMerged):
        return event.guest
    return event.player if isinstance(event, SeatLeft | SeatDeclined) else None


def history(match: Match, after: int = 0, limit: int | None = None) -> list[Entry]:
    """Events up to the version of `match`, even if the log has grown since it was loaded."""
    until = match.version if limit is None else min(match.version, after + limit)
    return log.entries(match.id, after, until) if after < until else []


def since(match_id: str, versions: Collection[int]) -> dict[int, Outcome]:
    """For each of the versions, the match as it is now with the events after that version."""
    match = log.load(match_id).match
    shown, missed = present.show(match), history(match, min(versions))
    return {seen: Outcome.of(match, shown, [entry for entry in missed if entry.seq > seen]) for seen in versions}


def record(match: Match) -> Json:
    return _record(present.show(match), history(match))


def records(rows: Sequence[models.Match]) -> list[Json]:
    found = []
    for batch in batches(str(row.id) for row in rows):
        logs = log.logs(batch)
        shown = present.show_many([*log.replayed(logs)])
        found += [_record(match, logs[match["id"]]) for match in shown]
    return found


def records_in_batches(pages: Iterable[Sequence[models.Match]], unreadable: list[str]) -> Iterator[list[Json]]:
    """For an export. The ids of the matches that it must leave out are added to `unreadable` as it goes."""
    for rows in (batch for page in pages for batch in in_short_batches(page)):
        found = records(rows)
        unreadable.extend({str(row.id) for row in rows} - {record["match"]["id"] for record in found})
        yield found


def in_short_batches(rows: Sequence[models.Match]) -> Iterator[list[models.Match]]:
    """Each with few events in all, unless one match alone has more."""
    return batches_by_weight(rows, lambda row: row.version, log.LONG)


def _record(shown: Json, entries: Sequence[Entry]) -> Json:
    return {"format": format_of(entries), "match": shown, "events": [entry.as_json() for entry in entries]}


def invite(player: str, match_id: str) -> Json:
    match = visible(player, match_id)
    if player not in match.members:
        raise refusals.NotSeated
    if match.quick:
        raise refusals.NotInvited(gettext_noop("A quick match takes no invites."))
    lobby.check_waiting(match)
    code = invites.code_of(match_id)
    return {"code": code, "url": f"{settings.PUBLIC_URL}/invites/{code}"}


def match_of_invite(code: str) -> str:
    """Only wrong codes count towards the limit, but once it is reached a right one is refused too."""
    limits.WRONG_INVITES.check()
    if match_id := invites.find(code):
        return match_id
    limits.WRONG_INVITES.hit()
    raise NotFound


def invited_to(code: str, viewer: str | None = None) -> Match:
    match = log.load(match_of_invite(code)).match
    if match.status != "waiting":
        ended = NotFound(gettext_noop("This invite has ended: its match no longer waits for players."))
        if match.visible_to(viewer):
            ended.extra["match"] = match.id
        raise ended
    return match


def public(status: str | None, viewer: str | None) -> QuerySet[models.Match]:
    """Without the waiting matches that a block keeps the viewer from joining."""
    listed = models.Match.objects.filter(listed=True, all_held=False)
    if viewer and status in (None, "waiting"):
        apart = Q(player__blocks__blocked=viewer) | Q(player__blocked_by__blocker=viewer)
        for places in (models.Participant, models.HeldSeat):
            listed = listed.filter(
                ~Q(status="waiting") | ~Exists(places.objects.filter(apart, match_id=OuterRef("id")))
            )
    return listed.filter(status=status) if status else listed


def participations(player: str, status: str | None) -> QuerySet[models.Participant]:
    mine = models.Participant.objects.filter(player_id=player).select_related("match")
    return mine.filter(status=status) if status else mine


def my_matches(
    player: str, status: str | None, other: str | None, my_turn: bool, ended: bool
) -> QuerySet[models.Participant]:
    """`participations`, narrowed. With `ended`, to the matches that have."""
    mine = participations(player, status)
    if other:
        mine = mine.filter(Exists(models.Participant.objects.filter(match_id=OuterRef("match_id"), player_id=other)))
    if my_turn:
        # No row holds the turn, which would cost every move a write. A player has few matches in play.
        playing = matches_of([row.match for row in mine.filter(status="playing")])
        mine = mine.filter(match_id__in=[match.id for match in playing if match.waits_for(player)])
    return mine.filter(ended_at__isnull=False) if ended else mine


def without_boards(mine: QuerySet[models.Participant]) -> QuerySet[models.Participant]:
    return mine.filter(
        ~Exists(models.Event.objects.filter(match_id=OuterRef("match_id"), seq=1, data__has_key="contest"))
    )


def unfinished(player: str) -> list[Match]:
    return matches_of(lookups.unfinished(player))


def awaiting(player: str) -> QuerySet[models.Match]:
    """The waiting matches that hold a seat for the player."""
    return models.Match.objects.filter(held_seats__player=UUID(player))


def is_rematch(match_id: str) -> bool:
    return models.Rematch.objects.filter(match_id=match_id).exists()


def still_awaiting(player: str, rows: Sequence[models.Match]) -> list[Match]:
    """A match may have changed since its row was read, and may then not be the player's to see."""
    return [match for match in matches_of(rows) if match.status == "waiting" and player in match.awaited]


def extended(match_ids: Collection[str]) -> list[Outcome]:
    """Those of the matches whose deadline the last outage has moved."""
    timed = matches_of([*models.Match.objects.filter(id__in=match_ids, status="playing", clock_seconds__isnull=False)])
    moved = [match for match in timed if match.deadline_after(heartbeat.resumed_at) != match.deadline]
    return [Outcome.of(match, shown) for match, shown in zip(moved, present.show_many(moved), strict=True)]


def matches_of(rows: Sequence[models.Match]) -> list[Match]:
    """Without any that this version cannot read."""
    found = log.load_many({str(row.id): row.version for row in rows}, {str(row.id): row.updated_at for row in rows})
    return [stored.match for stored in found]
