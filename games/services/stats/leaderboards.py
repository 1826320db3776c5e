"""The leaderboards, as the API shows them."""

from collections.abc import Collection

from games.engine.events import Json
from games.store import standings
from games.store.ranking import Ranked, Ranking

_COLUMNS = {"rating": "rating", "wins": "rated_wins", "boxes_shut": "boxes_shut"}
BOARD_NAMES = tuple(_COLUMNS)
PERIODS = ("all", *standings.PERIODS)


class Board:
    """Of registered players. With `among`, it is of those players, guests too."""

    def __init__(self, name: str, period: str, among: Collection[str] | None = None) -> None:
        column = _COLUMNS[name] + ("" if period == "all" else f"_{period}")
        # As the condition of the column's index has it.
        listed = (
            ("registered AND " if among is None else "") + column + (" IS NOT NULL" if name == "rating" else " > 0")
        )
        self._ranking = Ranking("games_standing", [f"-{column}"], listed, among=among)

    def page(self, limit: int, after: tuple[int, str] | None = None) -> list[Json]:
        """`after` is the value and the player of the last row seen."""
        return [*map(_shown, self._ranking.page(limit, after))]

    def row_of(self, player: str | None) -> Json | None:
        return _shown(row) if (row := self._ranking.find(player)) else None


def _shown(row: Ranked) -> Json:
    return {"rank": row.rank, "player": row.player._asdict(), "value": row.values[0]}
