"""What we hold about a player. Each app's `personal_data` says how its tables are exported, erased and merged."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models import QuerySet

from accounts.models import Player
from common import limits


class PersonalData(NamedTuple):
    """Where there is nothing to do, text says why.

    `export` gives fields of the export; a list that may be long is an iterator of batches. `erase` runs in one
    transaction with the others, and is given the player as they were. It is repeated a few times after, with the
    emptied player, to catch requests that raced it. `merge` is given a guest and the player who takes their place,
    both locked, just before the guest is erased. `export_to_staff` takes the place of `export` where staff may
    not see it all. A guest whose id is the `player_id` of a row in `keeps_guests` does not expire.
    """

    tables: Sequence[Any]
    export: Callable[[Player], dict[str, Any]] | str
    erase: Callable[[Player], object] | str
    merge: Callable[[Player, Player], object] | str
    export_to_staff: Callable[[Player], dict[str, Any]] | None = None
    keeps_guests: QuerySet[Any] | None = None


_by_app: dict[str, Sequence[PersonalData]] = {}


def register(app: str, declared: Sequence[PersonalData]) -> None:
    _by_app[app] = declared


def registered() -> Iterator[PersonalData]:
    for app in sorted(_by_app):
        yield from _by_app[app]


def export(player: Player, to_staff: bool = False) -> dict[str, Any]:
    """For `views.streamed`."""
    limits.EXPORTS.hit(str(player.id))
    ways = ((to_staff and data.export_to_staff) or data.export for data in registered())
    parts = (way(player) for way in ways if callable(way))
    return {name: value for part in parts for name, value in part.items()}


def erase(player: Player) -> None:
    for data in registered():
        if callable(data.erase):
            data.erase(player)


def merge(guest: Player, player: Player) -> None:
    for data in registered():
        if callable(data.merge):
            data.merge(guest, player)
