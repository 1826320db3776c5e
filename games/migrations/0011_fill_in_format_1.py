"""Fill in the derived rows that earlier releases left empty, and queue jobs for what needs new events."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from typing import Any
from uuid import UUID, uuid5

from django.db import migrations
from django.db.models import Case, Exists, F, OuterRef, Q, Subquery, When

from common import times
from common.db.chunks import batches
from games.engine.events import TYPES, Entry
from games.engine.evolve import replay

Rows = Callable[[str], Any]
UNFINISHED = ("waiting", "playing")
RACING = timedelta(minutes=10)


def fill_in(apps: Any, schema_editor: Any) -> None:
    def rows(model: str) -> Any:
        return apps.get_model(model)._base_manager.using(schema_editor.connection.alias)

    date_endings(rows)
    write_held_seats(rows)
    link_rematches(rows)
    now, jobs = times.now(), rows("jobs.Job")
    for kind, subjects in work_left(rows):
        due = {"kind": kind, "created_at": now, "scheduled_at": now, "due_at": now}
        new = [jobs.model(id=uuid5(subject, kind), subject=subject, **due) for subject in set(subjects)]
        jobs.bulk_create(new, batch_size=500, ignore_conflicts=True)


def date_endings(rows: Rows) -> None:
    endings = rows("games.Event").filter(match_id=OuterRef("match_id"), type__in=["match_finished", "match_cancelled"])
    undated = rows("games.Participant").filter(status__in=["finished", "cancelled", "voided"], ended_at=None)
    undated.update(ended_at=Subquery(endings.order_by("-seq").values("at")[:1]))


def write_held_seats(rows: Rows) -> None:
    """For each match that has changed since its held seats were written. One whose log is damaged is left as it is."""
    lagging = rows("games.Match").exclude(holds_version=Case(When(status="waiting", then=F("version")), default=0))
    for match_id in [*lagging.values_list("id", flat=True)]:
        with suppress(AssertionError, AttributeError, LookupError, TypeError, ValueError):
            events = rows("games.Event").filter(match_id=match_id).order_by("seq")
            match = replay(
                str(match_id), [Entry(one.seq, one.at, TYPES[one.type].from_data(one.data)) for one in events]
            )
            waits, own = match.status == "waiting", rows("games.Match").filter(id=match_id, version=match.version)
            if own.update(all_held=match.all_held, holds_version=match.version if waits else 0):
                rows("games.HeldSeat").filter(match_id=match_id).delete()
                for seat in (seat for seat in match.free_seats if waits and seat.held_for):
                    rows("games.HeldSeat").create(match_id=match_id, player_id=seat.held_for, seat=seat.number)


def link_rematches(rows: Rows) -> None:
    links, offers = rows("games.Rematch"), rows("games.Event").filter(type="rematch_created")
    for batch in batches([*offers.values_list("match_id", "data")]):
        new = [links.model(match_id=data["match"], follows_id=played) for played, data in batch]
        links.bulk_create(new, ignore_conflicts=True)


def work_left(rows: Rows) -> Iterator[tuple[str, Iterable[UUID]]]:
    """Each kind of job, with the subjects that the earlier releases' loops would have found."""
    now, players, held = times.now(), rows("accounts.Player"), rows("games.HeldSeat")
    seated, merges = rows("games.Participant").filter(status__in=UNFINISHED), rows("games.Merge")

    in_a_match = Exists(seated.filter(player=OuterRef("pk"))) | Exists(held.filter(player=OuterRef("pk")))
    banned = players.filter(Q(banned_until=None) | Q(banned_until__gt=now), banned_at__isnull=False)
    yield "ban", banned.filter(in_a_match).values_list("id", flat=True)

    # The first release erases only the columns that it knows, so it leaves a friend code.
    erased = players.filter(deleted_at__isnull=False).exclude(id__in=merges.values("guest_id"))
    unfinished = in_a_match | Q(code__isnull=False) | Q(deleted_at__gte=now - RACING)
    yield "deletion", erased.filter(unfinished).values_list("id", flat=True)
    yield "deletion", held.exclude(Exists(players.filter(id=OuterRef("player")))).values_list("player", flat=True)
    yield "merge", merges.filter(began_at__gte=now - RACING).values_list("guest_id", flat=True)

    awaited = held.values("player")
    yield (
        "block",
        rows("accounts.Block")
        .filter(Q(blocker__in=awaited) | Q(blocked__in=awaited))
        .values_list("blocker", flat=True),
    )

    offers = rows("games.Match").filter(status="waiting", id__in=rows("games.Rematch").values("match_id"))
    was_left = Exists(rows("games.Event").filter(match_id=OuterRef("pk"), type="seat_left"))
    is_taken = Exists(seated.filter(match=OuterRef("pk"), seat__isnull=False))
    yield "empty_rematch", offers.filter(was_left, ~is_taken).values_list("id", flat=True)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0008_fill_in_format_1"), ("games", "0010_rematch"), ("jobs", "0001_initial")]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
