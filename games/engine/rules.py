"""The rules of one box, and their variants."""

from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

Tiles = tuple[int, ...]

# The values that each rule takes, default first.
VARIANTS: dict[str, tuple[int, ...] | tuple[str, ...]] = {
    "tiles": (9, 10, 12),
    "one_die": ("high_shut", "low_sum", "never"),
    "scoring": ("sum", "digits"),
    "max_tiles": (4, 3, 2),
    "wins_needed": (1, 2, 3, 4, 5),
}


class Rules(NamedTuple):
    """Open tiles are always given in ascending order."""

    tiles: int = 9
    one_die: str = "high_shut"
    scoring: str = "sum"
    max_tiles: int = 4
    wins_needed: int = 1

    @property
    def full_box(self) -> Tiles:
        return tuple(range(1, self.tiles + 1))

    def dice_allowed(self, open_tiles: Tiles) -> tuple[int, ...]:
        if self.one_die == "high_shut" and max(open_tiles, default=0) <= 6:
            return (1, 2)
        if self.one_die == "low_sum" and sum(open_tiles) <= 6:
            return (1, 2)
        return (2,)

    def score(self, open_tiles: Tiles) -> int:
        if self.scoring == "digits":
            return int("".join(map(str, open_tiles)) or 0)
        return sum(open_tiles)

    def shuts(self, open_tiles: Tiles, total: int) -> tuple[Tiles, ...]:
        """The legal shuts, each highest tile first: fewest tiles first, then highest tiles."""
        return _shuts(open_tiles, total, self.max_tiles)


class Limits(NamedTuple):
    """The limits of the day on which a match was made, with times in seconds. It keeps them for life.

    A match that stores none has these defaults, so they never change. Today's are the constants in `state`.
    """

    public_wait: int = 3600
    invited_wait: int = 7 * 24 * 3600
    idle: int = 30 * 24 * 3600
    seats: int = 64
    bots: int = 3


@lru_cache(maxsize=8192)
def _shuts(open_tiles: Tiles, total: int, max_tiles: int) -> tuple[Tiles, ...]:
    usable = [tile for tile in reversed(open_tiles) if tile <= total]
    return tuple(
        tiles for size in range(1, max_tiles + 1) for tiles in combinations(usable, size) if sum(tiles) == total
    )
