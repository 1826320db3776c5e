"""The rules of one box, and their variants."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations
from typing import Annotated, Any, NamedTuple

Tiles = tuple[int, ...]


class Rules(NamedTuple):
    """A match's variants, each with the numbers or words that it may be. The API and the admin follow from these.

    A new one goes last, and its default is how the game was played before it. Open tiles are given in ascending order.
    """

    tiles: Annotated[int, (9, 10, 12)] = 9
    one_die: Annotated[str, ("high_shut", "low_sum", "never")] = "high_shut"
    scoring: Annotated[str, ("sum", "digits")] = "sum"
    max_tiles: Annotated[int, (4, 3, 2)] = 4
    wins_needed: Annotated[int, range(1, 6)] = 1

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


VARIANTS: dict[str, Sequence[Any]] = {name: hint.__metadata__[0] for name, hint in Rules.__annotations__.items()}
DEFAULTS = Rules._field_defaults
# Those that bear on a single box, which is all that the solver and a contest deal with.
BOX_RULES = [name for name in VARIANTS if name != "wins_needed"]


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
    return tuple(filter(set(open_tiles).issuperset, _ways_to_make(total, max_tiles)))


@cache
def _ways_to_make(total: int, max_tiles: int) -> list[Tiles]:
    usable = range(total, 0, -1)
    return [tiles for size in range(1, max_tiles + 1) for tiles in combinations(usable, size) if sum(tiles) == total]
