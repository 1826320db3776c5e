"""Results, ratings and totals, as they follow from the matches that finish."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import timedelta
from functools import partial
from typing import Any
from uuid import UUID

from django.db.models import Q

from accounts.models import Player
from common import times
from common.db import sql
from common.db.sql import Row
from common.runtime.jobs.kinds import work_through
from games import models
from games.engine.draft import Draft
from games.engine.events import Entry, PlayerMerged
from games.engine.state import Match
from games.services.play import bots
from games.solver.results import results as results_of
from games.store import append, checks, ratings, rerating, results, standings
from games.store.projections import Projection, Write


class Statistics(Projection):
    tables = {models.Result: "match_id", models.Rating: "match_id"}

    def follow(self, before: Match, draft: Draft, cause: str | None) -> Write | None:
        if (match := draft.match).contest:
            return None
        if match.result and not before.result and match.players:
            return partial(results.enter, match, results_of(match, append.whole_log(before, draft), bots.when_cold))
        if match.status == "voided" and before.status != "voided":
            return partial(results.strike, match)
        if match.result and isinstance(event := draft.entries[0].event, PlayerMerged):
            return partial(results.hand_over, match, event.guest, event.player)
        return None

    def rows(self, match: Match, entries: Sequence[Entry]) -> Mapping[Any, Sequence[Row]]:
        found = results_of(match, entries)
        return {models.Result: results.result_rows(match, found), models.Rating: results.rating_rows(match, found)}

    def check(self, match_ids: Collection[str]) -> Iterator[tuple[str, str]]:
        for match_id in rerating.not_following(match_ids):
            yield match_id, "its ratings do not follow from the matches before it"

    def totals(self, match_id: str | None) -> Iterator[checks.Totals]:
        yield checks.Totals(models.Standing, _counted_players(match_id), _read, standings.lock, standings.recount)

    def rebuild_totals(self) -> None:
        with sql.transaction():
            ratings.lock(shared=True)
            rerating.mark(rerating.BEGINNING)
        work_through(rerating.rerate.steps())
        super().rebuild_totals()


def _counted_players(match_id: str | None) -> set[UUID]:
    among = models.Participant.objects.filter(match_id=match_id).values("player_id") if match_id else None
    theirs, them = (Q(), Q()) if among is None else (Q(player_id__in=among), Q(id__in=among))
    return {
        *models.Standing.objects.filter(theirs).values_list("player_id", flat=True),
        *models.Result.objects.filter(theirs).values_list("player_id", flat=True).distinct(),
        *Player.objects.filter(them, is_guest=False).values_list("id", flat=True),
    }


def _read(players: list[UUID]) -> tuple[Iterable[Mapping[str, Any]], Iterable[Row]]:
    stored = {row["player_id"]: row for row in models.Standing.objects.filter(player_id__in=players).values()}
    # A row that waits for `standings.refresh` is judged as of just before it went stale.
    moments = dict.fromkeys(players, now := times.now())
    moments |= {
        p: min(now, row["stale_at"] - timedelta(milliseconds=1)) for p, row in stored.items() if row["stale_at"]
    }
    return stored.values(), standings.expected(moments).values()
