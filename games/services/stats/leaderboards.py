"""The leaderboards, as the API shows them."""

from bisect import bisect_left, bisect_right
from uuid import UUID

from django.db.models import OuterRef, Subquery

from accounts import present as accounts
from accounts.models import Player
from accounts.services.social import friends
from games import models
from games.engine.events import Json
from games.models.statistics import BOARDS
from games.store import standings
from games.store.ranking import Ranking

_COLUMNS = {"rating": "rating", "wins": "rated_wins", "boxes_shut": "boxes_shut"}
BOARD_NAMES = tuple(_COLUMNS)
PERIODS = ("all", *standings.PERIODS)


def _column_of(board: str, period: str) -> str:
    return _COLUMNS[board] + ("" if period == "all" else f"_{period}")


class Board:
    def __init__(self, name: str, period: str) -> None:
        self._column = _column_of(name, period)
        listed = models.Standing.objects.filter(BOARDS[self._column], registered=True)
        rows = listed.exclude(player__in=Player.objects.banned()).select_related("player")
        self._ranking = Ranking(rows, f"-{self._column}")

    def page(self, limit: int, after: tuple[int, str] | None = None) -> list[Json]:
        """`after` is the value and the player of the last row seen."""
        return [self._entry(*ranked) for ranked in self._ranking.page(limit, after)]

    def row_of(self, player: str | None) -> Json | None:
        return self._entry(*ranked) if (ranked := self._ranking.find(player)) else None

    def _entry(self, rank: int, row: models.Standing) -> Json:
        return {"rank": rank, "player": accounts.public(row.player), "value": getattr(row, self._column)}


class FriendsBoard:
    """A `Board` of a player and their friends, guests too. It is short enough to rank in memory."""

    def __init__(self, name: str, period: str, player: str) -> None:
        column = _column_of(name, period)
        listed = models.Standing.objects.filter(BOARDS[column])
        # As a join, PostgreSQL would read the whole board.
        theirs = friends.ranked(player).values_list(
            Subquery(listed.filter(pk=OuterRef("other_id")).values(column)), "other_id"
        )
        rows = [*listed.filter(pk=UUID(player)).values_list(column, "pk"), *theirs]
        self._order = sorted((-value, str(one)) for value, one in rows if value is not None)

    def page(self, limit: int, after: tuple[int, str] | None = None) -> list[Json]:
        first = bisect_right(self._order, (-after[0], after[1])) if after else 0
        return self._entries(self._order[first : first + limit])

    def row_of(self, player: str | None) -> Json | None:
        return next(iter(self._entries([place for place in self._order if place[1] == player])), None)

    def _entries(self, places: list[tuple[int, str]]) -> list[Json]:
        shown = accounts.public_by_id([player for _, player in places])
        return [
            {"rank": 1 + bisect_left(self._order, (negated,)), "player": shown[player], "value": -negated}
            for negated, player in places
        ]
