"""Page through players in order, where equals share a rank. Leaderboards and contests' standings both do."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from accounts.store import NOT_BANNED, PUBLIC, PublicPlayer
from common import times
from common.db import sql


class Ranked(NamedTuple):
    rank: int
    player: PublicPlayer
    values: tuple[Any, ...]


class Ranking:
    """Rank the rows of a table that meet a condition, without the banned. With `among`, only those players' rows.

    `order` names columns, with a minus where more is better. An index must hold those, and then the player.
    """

    def __init__(
        self, table: str, order: Sequence[str], condition: str, *values: Any, among: Collection[str] | None = None
    ) -> None:
        if among is not None:
            few, ids = sql.among("player_id", among)
            condition, values = f"{condition} AND {few}", (*values, ids)
        self._listed = f"WITH listed AS NOT MATERIALIZED (SELECT * FROM {table} WHERE {condition} AND {NOT_BANNED})"
        self._values = (*values, times.now())
        self._columns = [column.removeprefix("-") for column in order]
        self._better = [">" if column[0] == "-" else "<" for column in order]
        self._order = ", ".join(
            f"{column[1:]} DESC" if column[0] == "-" else column for column in [*order, "player_id"]
        )

    def page(self, limit: int, after: Sequence[Any] | None = None) -> list[Ranked]:
        """`after` is the last row seen: its values, and then its player."""
        rest, values, rank, passed, last = "TRUE", [], 0, 0, None
        if after:
            last, marks = tuple(after[:-1]), ["%s"] * len(self._columns)
            # The rows that have been seen: those ahead of the last, and its equals up to it.
            seen = [*self._ahead_of(marks), " AND ".join([*self._level_with(marks), "player_id <= %s"])]
            values = [*(value for n in range(len(last)) for value in last[: n + 1]), *last, UUID(after[-1])]
            *ahead, level = self._run(f"SELECT {', '.join(map(_count, seen))}", *values)[0]
            rank, passed = 1 + sum(ahead), sum(ahead) + level
            # The first condition alone lets the index start near the right row.
            rest = f"{self._columns[0]} {'<=' if self._better[0] == '>' else '>='} %s AND NOT ({' OR '.join(seen)})"
            values = [last[0], *values]
        rows = f"(SELECT * FROM listed WHERE {rest} ORDER BY {self._order} LIMIT %s)"
        ranked = []
        found = self._read("0", rows, f"ORDER BY {self._order}", *values, limit)
        for position, (_, player, own) in enumerate(found, passed + 1):
            if own != last:
                rank, last = position, own
            ranked.append(Ranked(rank, player, own))
        return ranked

    def find(self, player: str | None) -> Ranked | None:
        found = self._read(self._own_rank(), "listed", "WHERE player_id = %s", UUID(player)) if player else []
        return Ranked(*found[0]) if found else None

    def ranks_in(self, column: str, ids: Collection[str], player: str) -> dict[str, int]:
        """For a table that holds many rankings, each with its id in `column`: the player's rank in some of those."""
        wanted, listed = sql.among(column, ids)
        rank = self._own_rank(f"{column} = own.{column} AND ")
        rows = self._run(
            f"SELECT {column}, {rank} FROM listed AS own WHERE {wanted} AND player_id = %s", listed, UUID(player)
        )
        return {sql.as_id(id): rank for id, rank in rows}

    def firsts_in(self, column: str, ids: Collection[str], most: int) -> dict[str, list[PublicPlayer]]:
        """For such a table: up to `most` of those who share first place in each of these rankings."""
        tops = " UNION ALL ".join(
            f"SELECT * FROM (SELECT * FROM listed WHERE {column} = %s ORDER BY {self._order} LIMIT {most}) AS top"
            for _ in ids
        )
        rows = self._read(column, f"({tops})", f"ORDER BY {self._order}", *map(UUID, ids))
        best: dict[Any, tuple[Any, ...]] = {}
        firsts: dict[str, list[PublicPlayer]] = {id: [] for id in ids}
        for id, player, values in rows:
            if best.setdefault(id, values) == values:
                firsts[sql.as_id(id)].append(player)
        return firsts

    def _own_rank(self, within: str = "") -> str:
        ahead = self._ahead_of([f"own.{column}" for column in self._columns])
        return " + ".join(["1", *(_count(within + stretch) for stretch in ahead)])

    def _ahead_of(self, values: Sequence[str]) -> list[str]:
        """One stretch of the index for each column. Counting each apart is twice as quick as joining them by OR."""
        return [
            " AND ".join([*self._level_with(values[:n]), f"{column} {self._better[n]} {values[n]}"])
            for n, column in enumerate(self._columns)
        ]

    def _level_with(self, values: Sequence[str]) -> list[str]:
        return [f"{column} = {value}" for column, value in zip(self._columns, values, strict=False)]

    def _read(self, first: str, rows: str, rest: str, *values: Any) -> list[tuple[Any, PublicPlayer, tuple[Any, ...]]]:
        """For each row: the expression `first`, its player, and the values that it is ranked by."""
        with_players = f"{rows} AS own JOIN accounts_player AS player ON player.id = player_id"
        found = self._run(f"SELECT {first}, {', '.join(self._columns)}, {PUBLIC} FROM {with_players} {rest}", *values)
        count = len(self._columns)
        return [(one, PublicPlayer.of(*row[count:]), tuple(row[:count])) for one, *row in found]

    def _run(self, statement: str, *values: Any) -> list[Any]:
        return sql.run(f"{self._listed} {statement}", [*self._values, *values])


def _count(condition: str) -> str:
    return f"(SELECT COUNT(*) FROM listed WHERE {condition})"
