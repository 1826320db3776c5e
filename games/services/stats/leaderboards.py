"""The leaderboards, as the API shows them."""

from bisect import bisect_left, bisect_right
from typing import Any
from uuid import UUID

from django.db.models import OuterRef, Q, Subquery

from accounts import present as accounts
from accounts.models import Player
from accounts.services.social import friends
from games import models
from games.engine.events import Json
from games.models.statistics import BOARDS
from games.store import standings

_COLUMNS = {"rating": "rating", "wins": "rated_wins", "boxes_shut": "boxes_shut"}
BOARD_NAMES = tuple(_COLUMNS)
PERIODS = ("all", *standings.PERIODS)


def _column_of(board: str, period: str) -> str:
    return _COLUMNS[board] + ("" if period == "all" else f"_{period}")


class Board:
    def __init__(self, name: str, period: str) -> None:
        self._column = _column_of(name, period)
        listed = models.Standing.objects.filter(BOARDS[self._column], registered=True)
        self._rows = listed.exclude(player__in=Player.objects.banned())

    def page(self, limit: int, after: tuple[int, str] | None = None) -> list[Json]:
        """`after` is the value and the player of the last row seen."""
        rows, passed, rank, last = self._rows, 0, 0, None
        if after:
            last, player = after
            rows = rows.filter(self._is("lte", last), self._is("lt", last) | Q(player__gt=player))
            rank = self._rank(last)
            passed = rank - 1 + self._rows.filter(self._is("exact", last), player__lte=player).count()
        page = []
        for position, row in enumerate(rows.select_related("player").order_by(f"-{self._column}", "pk")[:limit], 1):
            if (value := getattr(row, self._column)) != last:
                rank, last = passed + position, value
            page.append(self._entry(row, rank))
        return page

    def row_of(self, player: str | None) -> Json | None:
        row = self._rows.filter(player_id=player).select_related("player").first() if player else None
        return self._entry(row, self._rank(getattr(row, self._column))) if row else None

    def _rank(self, value: int) -> int:
        return 1 + self._rows.filter(self._is("gt", value)).count()

    def _is(self, lookup: str, value: Any) -> Q:
        return Q(**{f"{self._column}__{lookup}": value})

    def _entry(self, row: models.Standing, rank: int) -> Json:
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
