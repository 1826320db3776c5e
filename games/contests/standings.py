"""Rank a contest's entrants: more finished boards first, then the lower total, then the fewer points lost."""

import threading
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from cachetools import TTLCache

from accounts.store import PublicPlayer
from games.contests import store
from games.contests.models import Contest
from games.engine.events import Json
from games.store.ranking import Ranked, Ranking

_TABLE, _ORDER = "contests_entrant", ("-boards", "total", "lost")
LISTED_WINNERS, _WINNERS_AT_ONCE = 10, 500
# A count above this takes long enough, and changes little enough, to be kept for a few seconds.
CROWD = 5000
_crowds: TTLCache[str, int] = TTLCache(100, 5)
_crowds_lock = threading.Lock()


class Standings:
    """Of those who have finished a board, and are not banned."""

    def __init__(self, contest: Contest, among: Collection[str] | None = None) -> None:
        self._ranking = Ranking(_TABLE, _ORDER, "contest_id = %s AND boards > 0", contest.id, among=among)

    def page(self, limit: int, after: Sequence[Any] | None = None) -> list[Json]:
        """`after` is a place: an entrant's finished boards, total, points lost and id."""
        return [*map(_shown, self._ranking.page(limit, after))]

    def winners(self) -> Iterator[Json]:
        """The rows of all who share first place."""
        after = None
        while firsts := [row for row in self._ranking.page(_WINNERS_AT_ONCE, after) if row.rank == 1]:
            yield from map(_shown, firsts)
            after = (*firsts[-1].values, firsts[-1].player.id)

    def place_of(self, player: str | None) -> Sequence[Any] | None:
        return (*row.values, row.player.id) if (row := self._ranking.find(player)) else None

    def row_of(self, player: str | None) -> Json | None:
        return _shown(row) if (row := self._ranking.find(player)) else None


def ranks_of(player: str, contests: Collection[str]) -> dict[str, int]:
    return Ranking(_TABLE, _ORDER, "boards > 0").ranks_in("contest_id", contests, player) if contests else {}


def winners_of(contests: Collection[str], most: int = LISTED_WINNERS) -> dict[str, list[PublicPlayer]]:
    return Ranking(_TABLE, _ORDER, "boards > 0").firsts_in("contest_id", contests, most) if contests else {}


def count_players(contests: Collection[str]) -> dict[str, int]:
    """All who have begun each. A contest with nobody is left out."""
    with _crowds_lock:
        known = {contest: count for contest in contests if (count := _crowds.get(contest))}
    counted = store.count_players([contest for contest in contests if contest not in known])
    with _crowds_lock:
        _crowds.update((contest, count) for contest, count in counted.items() if count > CROWD)
    return known | counted


def _shown(row: Ranked) -> Json:
    boards, total, lost = row.values
    return {"rank": row.rank, "player": row.player._asdict(), "boards": boards, "total": total, "lost": lost}
