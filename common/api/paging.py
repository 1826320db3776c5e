"""Lists by cursor. A cursor names the last row seen, so a page costs the same wherever it is."""

import base64
import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from operator import attrgetter
from typing import Any, TypeVar
from uuid import UUID

from django.conf import settings
from django.db.models import Model, Q, QuerySet
from django.utils.translation import gettext_noop
from rest_framework.request import Request

from common import ids
from common.api.fields import QueryInteger, Shape, Text
from common.api.parsing import Json
from common.errors import Invalid

M = TypeVar("M", bound=Model)
T = TypeVar("T")
MAX_LIMIT = 100
# In a cursor, as Python writes one.
FLOAT = r"-?[0-9]{1,20}(?:\.[0-9]{1,20})?(?:e[-+][0-9]{2})?"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
# Where a row comes in a list: by its time, and then by an id.
Place = tuple[datetime, UUID]
NEWEST: Place = (datetime(9999, 1, 1, tzinfo=UTC), UUID(int=0))
OLDEST: Place = (_EPOCH, UUID(int=0))


class PageQuery(Shape):
    limit = QueryInteger(
        min_value=1, default=20, help_text="The most results on one page. More than 100 counts as 100."
    )
    cursor = Text(
        required=False,
        help_text="Where the page starts. Leave it out for the first page, and then follow each page's `next` URL.",
    )

    def validate_limit(self, limit: int) -> int:
        return min(limit, MAX_LIMIT)


def write_cursor(*parts: object) -> str:
    return base64.urlsafe_b64encode(" ".join(map(str, parts)).encode()).decode().rstrip("=")


def read_cursor(cursor: str, *patterns: str) -> tuple[str, ...]:
    try:
        text = base64.urlsafe_b64decode(cursor + "==").decode()
    except ValueError:
        text = ""
    if parts := re.fullmatch(" ".join(f"({pattern})" for pattern in patterns), text):
        return parts.groups()
    raise Invalid({"cursor": [gettext_noop("This cursor is not from this list. Follow 'next' as it is given.")]})


def next_url(request: Request, **parameters: object) -> str:
    query = request.query_params.copy()
    for name, value in parameters.items():
        query[name] = str(value)
    return f"{settings.PUBLIC_URL}{request.path}?{query.urlencode()}"


def cut_page(
    request: Request, found: list[T], limit: int, cursor_of: Callable[[T], Sequence[object]]
) -> tuple[list[T], str | None]:
    """The first `limit` rows, and the link to the next page if more were found. So ask for one more."""
    page = found[:limit]
    return page, next_url(request, cursor=write_cursor(*cursor_of(page[-1]))) if len(found) > limit else None


def newest_first(
    request: Request,
    query: Json,
    rows: QuerySet[M],
    render: Callable[[list[M]], Sequence[Any]],
    time: str = "created_at",
    tiebreak: str = "id",
) -> Json:
    def read(last: Place, most: int) -> list[M]:
        rest, (moment, id) = rows, last
        if last != NEWEST:
            # The first condition alone lets the index start at the right row.
            rest = rows.filter(
                Q(**{f"{time}__lte": moment}), Q(**{f"{time}__lt": moment}) | Q(**{f"{tiebreak}__lt": id})
            )
        return list(rest.order_by(f"-{time}", f"-{tiebreak}")[:most])

    return read_by_time(request, query, read, render, attrgetter(time, tiebreak))


def oldest_first(request: Request, query: Json, rows: QuerySet[M], render: Callable[[list[M]], Sequence[Any]]) -> Json:
    def read(last: Place, most: int) -> list[M]:
        moment, id = last
        rest = rows.filter(created_at__gte=moment).exclude(created_at=moment, id__lte=id)
        return list(rest.order_by("created_at", "id")[:most])

    return read_by_time(request, query, read, render, attrgetter("created_at", "id"), start=OLDEST)


def read_by_time(
    request: Request,
    query: Json,
    read: Callable[[Place, int], list[T]],
    render: Callable[[list[T]], Sequence[Any]],
    place_of: Callable[[T], tuple[datetime, object]],
    start: Place = NEWEST,
) -> Json:
    """`read` is given a place and a number. It returns that many of the rows that come after it in the list."""
    last = start
    if "cursor" in query:
        micros, id = read_cursor(query["cursor"], "[0-9]{1,17}", ids.PATTERN)
        last = (_EPOCH + int(micros) * _MICROSECOND, UUID(id))

    def cursor_of(row: T) -> tuple[int, object]:
        moment, id = place_of(row)
        return (moment - _EPOCH) // _MICROSECOND, id

    page, following = cut_page(request, read(last, query["limit"] + 1), query["limit"], cursor_of)
    return {"results": render(page), "next": following}
