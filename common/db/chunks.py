from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

T = TypeVar("T")


def batches(items: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """Python 3.12's itertools.batched. The default size fits in one query on either database."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def pages_of(rows: Any, time: str, tiebreak: str, size: int = 200) -> Iterator[list[Any]]:
    """A queryset's rows, oldest first. Each page is a query of its own, so any thread may ask for the next."""
    rest = rows = rows.order_by(time, tiebreak)
    while page := list(rest[:size]):
        yield page
        moment, last = getattr(page[-1], time), getattr(page[-1], tiebreak)
        rest = rows.filter(**{f"{time}__gte": moment}).exclude(**{time: moment, f"{tiebreak}__lte": last})


def batches_by_weight(items: Iterable[T], weight: Callable[[T], int], most: int) -> Iterator[list[T]]:
    """Each weighs no more than `most`, unless one item alone does."""
    batch: list[T] = []
    total = 0
    for item in items:
        if batch and total + weight(item) > most:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += weight(item)
    yield batch
