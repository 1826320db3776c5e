"""Compare derived rows with what they should be, while servers go on changing both."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from django.db import transaction

from common.db.sql import Row

T = TypeVar("T")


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
