"""`/me/data`, and the parts of it that the service's routes share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models.functions import Length
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop
from rest_framework import serializers
from rest_framework.request import Request

from accounts.api.base import PlayerView
from accounts.player_data import values
from common import limits
from common.api.fields import Integer, QueryInteger, Shape, Text
from common.api.paging import cut_page, read_cursor
from common.api.parsing import MAX_BYTES, Json
from common.api.routes import route
from common.api.schema import in_path, operation, page_of
from common.api.views import answer
from common.errors import Forbidden, Unauthenticated
from common.runtime import lanes

TAG = "data"
# One page holds all that a player has, unless merges have brought more.
PAGE = 2 * values.MOST_KEYS
KEY = in_path(
    "key",
    "A name of your choice: 1 to 64 characters from `a-z`, `0-9`, `.`, `_` and `-`, but not `server` alone. "
    "Only the studio's server can change a key that starts with `server.`.",
)


class ExactText(serializers.CharField):
    """Any text at all, with nothing trimmed."""

    default_error_messages = {"too_large": _("A value holds at most 16 KiB, counted in UTF-8.")}

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(allow_blank=True, trim_whitespace=False, **kwargs)
        self.validators = []  # DRF's would refuse the character U+0000.

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        if len(data.encode()) > values.MOST_BYTES:
            self.fail("too_large")
        return data


class DataChange(Shape):
    value = ExactText(help_text="Any text, such as JSON, of up to 16 KiB in UTF-8.")
    version = Integer(
        min_value=0,
        required=False,
        help_text="The `version` that you last read, or 0 if the key did not exist. If the stored version differs, "
        "nothing is written and the answer is 409 `stale_version`. Without it, the value is always written.",
    )


class DataRow(Shape):
    key = Text(
        help_text="The name that the value is stored under. If a merged guest had the same key as the account, the "
        "guest's value is kept under that key followed by a dot and the guest's id."
    )
    value = Text(allow_blank=True, help_text="The text, exactly as it was sent.")
    version = Integer(help_text="1 for a new key, and one more after each write. Send it back with your next write.")
    updated_at = serializers.DateTimeField()


class DataQuery(Shape):
    limit = QueryInteger(
        min_value=1, default=PAGE, help_text=f"The most results on one page. More than {PAGE} counts as {PAGE}."
    )
    cursor = Text(
        required=False,
        help_text="Where the page starts. Leave it out for the first page, and then follow each page's `next` URL.",
    )


def page(request: Request, player: str, query: Json) -> Json:
    rows, limit = values.of(player).order_by("key"), min(query["limit"], PAGE)
    if "cursor" in query:
        rows = rows.filter(key__gt=read_cursor(query["cursor"], "[a-z0-9._-]+")[0])
    if sum(rows.values_list(Length("content"), flat=True)[:limit]) > MAX_BYTES:
        lanes.move_to(lanes.SLOW)
    found, following = cut_page(request, [*rows[: limit + 1]], limit, lambda row: [row.key])
    return {"results": [*map(values.show, found)], "next": following}


class MyDataView(PlayerView):
    @operation("listMyData", "All my data, by key", tag=TAG, parameters=[DataQuery], answers=page_of(DataRow))
    def get(self, request: Request) -> HttpResponse:
        """Lists every value that is stored for the caller, sorted by key. Use this storage for settings and progress
        that should follow the player to any device.
        """
        return answer(page(request, self.signed_in().player, self.read_query(DataQuery)))


class MyValueView(PlayerView):
    @operation("getMyData", "What I keep under one key", tag=TAG, parameters=[KEY], answers=DataRow)
    def get(self, request: Request, key: str) -> HttpResponse:
        """Returns one stored value with its `version`. The answer is 404 if the key does not exist."""
        values.check_key(key)
        return answer(values.show(values.get(self.signed_in().player, key)))

    @operation(
        "putMyData",
        "Keep a value under a key",
        tag=TAG,
        body=DataChange,
        parameters=[KEY],
        answers=DataRow,
        errors=[409],
        examples={"A new key": {"value": '{"sound": false}', "version": 0}},
    )
    def put(self, request: Request, key: str) -> HttpResponse:
        """Creates or replaces a value. A player can have up to 100 keys of their own. Send `version`, so that two
        devices cannot overwrite each other's changes.

        Errors: 409 `stale_version` (read the value again, and retry); 403 `forbidden` for a key that starts with
        `server.`; 400 `invalid` naming `key` if the key is badly formed or the player has too many.
        """
        with self._writing(key) as player:
            return answer(values.show(values.put(player, key, **self.read_body(DataChange))))

    @operation("deleteMyData", "Remove a key, if it is there", tag=TAG, parameters=[KEY], status=204)
    def delete(self, request: Request, key: str) -> HttpResponse:
        """Deletes a value. The answer is 204 even if the key did not exist. If you write the key again, its `version`
        starts again at 1.

        Errors: 403 `forbidden` for a key that starts with `server.`.
        """
        with self._writing(key) as player:
            self.read_body(Shape)
            values.delete(player, key)
        return answer(status=204)

    @contextmanager
    def _writing(self, key: str) -> Iterator[str]:
        values.check_key(key)
        if key.startswith(values.SERVERS_PREFIX):
            raise Forbidden(gettext_noop("Only the game's own server can change a key that starts with “server.”."))
        limits.DATA_WRITES.hit(player := self.signed_in().player)
        try:
            yield player
        except values.PlayerGone:
            raise Unauthenticated from None


urlpatterns = [route("me/data", MyDataView), route("me/data/<path:key>", MyValueView)]
