"""Rank a contest's entrants: more finished boards first, then the lower total, then the fewer points lost."""

import threading
from collections.abc import Collection
from typing import Any
from uuid import UUID

from cachetools import TTLCache
from django.db.models import Q

from accounts import present as accounts
from accounts.models import Player
from games.contests.models import Contest, Entrant
from games.engine.events import Json
from games.store.ranking import Ranking

# An entrant's finished boards, total, points lost and id.
Place = tuple[int, int, float, UUID | str]
# A count above this takes long enough, and changes little enough, to be kept for a few seconds.
CROWD = 5000
_crowds: TTLCache[UUID, int] = TTLCache(100, 5)
_crowds_lock = threading.Lock()


class Standings:
    """Of those who have finished a board, and are not banned."""

    def __init__(self, contest: Contest, among: Collection[UUID] | None = None) -> None:
        self._contest = contest.id
        self._begun = Entrant.objects.filter(contest=contest).exclude(player__in=Player.objects.banned())
        rows = self._begun.filter(Q() if among is None else Q(player__in=among), boards__gt=0)
        rows_shown = rows.values_list("boards", "total", "lost", "player_id", named=True)
        self._ranking = Ranking(rows_shown, "-boards", "total", "lost")

    def players(self) -> int:
        """All who have begun."""
        with _crowds_lock:
            if known := _crowds.get(self._contest):
                return known
        if (count := self._begun.count()) > CROWD:
            with _crowds_lock:
                _crowds[self._contest] = count
        return count

    def page(self, limit: int, after: Place | None = None) -> list[Json]:
        return _shown(self._ranking.page(limit, after))

    def place_of(self, player: str | None) -> Place | None:
        return self._ranking.row_of(player)

    def row_of(self, player: str | None) -> Json | None:
        return _shown([ranked])[0] if (ranked := self._ranking.find(player)) else None

    def rank_of(self, player: str) -> int | None:
        return ranked[0] if (ranked := self._ranking.find(player)) else None


def _shown(ranked: list[tuple[int, Any]]) -> list[Json]:
    players = accounts.public_by_id([str(row.player_id) for _, row in ranked])
    return [
        {"rank": rank, "player": players[str(player)], "boards": boards, "total": total, "lost": lost}
        for rank, (boards, total, lost, player) in ranked
    ]
