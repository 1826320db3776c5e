"""Compare derived rows with what they should be, while servers go on changing both."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple, TypeVar
from uuid import UUID

from django.db import transaction

from common.db.chunks import batches
from common.db.sql import Row

T = TypeVar("T")
# Players whose totals are read at once.
BATCH = 200


class Totals(NamedTuple):
    """How to check and mend a table that adds up many matches in a row for each player."""

    model: Any
    players: Iterable[UUID]
    # Each is given some of the players. `read` returns their rows as they are, and as they should be.
    read: Callable[[list[UUID]], tuple[Iterable[Mapping[str, Any]], Iterable[Row]]]
    lock: Callable[[list[UUID]], None]
    recount: Callable[[list[UUID]], None]
    # What a fault's description begins with.
    where: str = ""

    def faults(self) -> Iterator[tuple[UUID, str]]:
        for suspect in self._suspects():
            yield from confirmed(partial(self._miscounted, [suspect]), partial(self.lock, [suspect])).items()

    def rebuild(self) -> None:
        for suspect in self._suspects():
            with transaction.atomic():
                self.recount([suspect])

    def _suspects(self) -> Iterator[UUID]:
        """Find wrong rows without a lock. Each is then locked alone, so that no move waits for another's recount."""
        for players in batches(sorted(self.players), BATCH):
            yield from self._miscounted(players)

    def _miscounted(self, players: list[UUID]) -> dict[UUID, str]:
        stored, expected = self.read(players)
        found, wanted = {row["player_id"]: [row] for row in stored}, {row["player_id"]: [row] for row in expected}
        faults = {one: difference(self.model, found.get(one, []), wanted.get(one, [])) for one in players}
        return {one: self.where + fault for one, fault in faults.items() if fault}


def confirmed(find_fault: Callable[[], T], lock: Callable[[], None]) -> T:
    """A move may land between two reads. Looking again under a lock settles whether a fault is real."""
    if not (fault := find_fault()):
        return fault
    with transaction.atomic():
        lock()
        fault = find_fault()
        transaction.set_rollback(True)
    return fault


def by_key(model: Any, rows: Iterable[Mapping[str, Any]]) -> dict[tuple[Any, ...], Mapping[str, Any]]:
    return {tuple(row[field.attname] for field in model._meta.pk_fields): row for row in rows}


def difference(model: Any, stored: Iterable[Mapping[str, Any]], expected: Iterable[Row]) -> str | None:
    found, wanted = by_key(model, stored), by_key(model, expected)
    for key, row in (found | wanted).items():
        what = f"its {model._meta.model_name} row" + (f" for player {row['player_id']}" if "player_id" in row else "")
        if key not in found or key not in wanted:
            return f"{what} is missing" if key in wanted else f"{what} should not exist"
        for column, value in row.items():
            if found[key][column] != value:
                return f"{what} has {column} {found[key][column]}, but the log gives {value}"
    return None
