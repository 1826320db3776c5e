"""Page through players in order, where equals share a rank. Leaderboards and contests' standings both do."""

from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Q, QuerySet


class Ranking:
    """Rank `rows` by the columns in `order`, written as for `order_by`. An index must hold those, then the player."""

    def __init__(self, rows: QuerySet[Any, Any], *order: str) -> None:
        self._rows, self._order = rows, order
        self._columns = [column.removeprefix("-") for column in order]
        self._better = [f"{column[1:]}__gt" if column[0] == "-" else f"{column}__lt" for column in order]

    def page(self, limit: int, after: Sequence[Any] | None = None) -> list[tuple[int, Any]]:
        """Return rows with their ranks. `after` is the last row seen: its values, and then its player."""
        rows, passed, rank, last = self._rows, 0, 0, None
        if after:
            *last, player = after
            seen = self._level_with(last) & Q(player_id__lte=player)
            # This condition alone lets the index start near the right row.
            start = f"{self._columns[0]}__{'lte' if self._order[0][0] == '-' else 'gte'}"
            rows = rows.filter(**{start: last[0]}).exclude(reduce(or_, self._ahead_of(last), seen))
            rank = self._rank(last)
            passed = rank - 1 + self._rows.filter(seen).count()
        ranked = []
        for position, row in enumerate(rows.order_by(*self._order, "player_id")[:limit], passed + 1):
            if (values := self._values_of(row)) != last:
                rank, last = position, values
            ranked.append((rank, row))
        return ranked

    def row_of(self, player: str | None) -> Any:
        return next(iter(self._rows.filter(player_id=player)), None) if player else None

    def find(self, player: str | None) -> tuple[int, Any] | None:
        """Return the player's rank and row, if they have one."""
        return (self._rank(self._values_of(row)), row) if (row := self.row_of(player)) else None

    def _rank(self, values: Sequence[Any]) -> int:
        return 1 + sum(self._rows.filter(stretch).count() for stretch in self._ahead_of(values))

    def _ahead_of(self, values: Sequence[Any]) -> list[Q]:
        """One stretch of the index for each column. Counting each apart is twice as quick as joining them by OR."""
        return [self._level_with(values[:n]) & Q((better, values[n])) for n, better in enumerate(self._better)]

    def _level_with(self, values: Sequence[Any]) -> Q:
        return Q(*zip(self._columns, values, strict=False))

    def _values_of(self, row: Any) -> list[Any]:
        return [getattr(row, column) for column in self._columns]
