"""The routes under `/service`."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from accounts import present
from accounts.models import Player
from accounts.player_data import api as data
from accounts.player_data import values
from common.api.fields import Shape
from common.api.paging import PageQuery, oldest_first
from common.api.parsing import Json
from common.api.routes import route
from common.api.schema import operation, page_of
from common.api.views import answer
from common.times import stamp
from games.api.commands import KEY_HEADER, idempotency_key
from games.api.shapes import MatchRecord
from games.contests import daily
from games.services.stats import profiles
from games.studio import feed, moderation, records
from games.studio.api import shapes
from games.studio.api.base import ServiceView


class FeedView(ServiceView):
    @operation(
        "readFeed",
        "What has happened, oldest first",
        tag="feed",
        parameters=[shapes.FeedQuery],
        answers=shapes.FeedPage,
        errors=[410],
    )
    def get(self, request: Request) -> HttpResponse:
        """A reader who follows the cursors gets each entry exactly once. Entries are kept for 30 days."""
        query = self.read_query(shapes.FeedQuery)
        after = feed.Cursor.read(query["after"]) if "after" in query else None
        return answer(feed.read(after, min(query["limit"], feed.PAGE)))


class RecordView(ServiceView):
    @operation("getRecord", "Any match, with all its events", tag="matches", answers=MatchRecord)
    def get(self, request: Request, id: str) -> HttpResponse:
        """A contest's board is 404 until the contest is over."""
        return answer(records.of(id))


def _players() -> QuerySet[Player]:
    return Player.objects.select_related("standing")


def _existing(id: str) -> Player:
    if (player := _players().filter(id=id).first()) is None:
        raise values.PlayerGone
    return player


def _shown(players: list[Player]) -> list[Json]:
    today = daily.today()
    return [
        present.public(player)
        | profiles.statistics(player)
        | {
            "created_at": stamp(player.created_at),
            "language": player.language,
            "streak": daily.streak(str(player.id), today)._asdict(),
            "ban": present.ban(player) if player.is_banned else None,
        }
        for player in players
    ]


class PlayersView(ServiceView):
    @operation(
        "listPlayers",
        "All players who are not deleted, oldest first",
        tag="players",
        parameters=[PageQuery],
        answers=page_of(shapes.ServicePlayer),
    )
    def get(self, request: Request) -> HttpResponse:
        return answer(oldest_first(request, self.read_query(PageQuery), _players(), _shown))


class PlayerView(ServiceView):
    @operation("getPlayer", "A player, with statistics", tag="players", answers=shapes.ServicePlayer)
    def get(self, request: Request, id: str) -> HttpResponse:
        return answer(_shown([_existing(id)])[0])


def _moderation(name: str, summary: str, body: type[Shape]) -> Any:
    once = OpenApiParameter(
        KEY_HEADER, str, OpenApiParameter.HEADER, description="Any text. A repeat with the same one changes nothing."
    )
    return operation(name, summary, tag="players", body=body, parameters=[once], status=204, errors=[422])


class ModerationView(ServiceView):
    def run(self, do: Callable[..., None], id: str, body: type[Shape]) -> HttpResponse:
        moderation.once(do, self.key, idempotency_key(self.request), id, self.read_body(body))
        return answer(status=204)


class BanView(ModerationView):
    @_moderation("banPlayer", "Ban a player", shapes.NewBan)
    def post(self, request: Request, id: str) -> HttpResponse:
        """They leave or resign their matches. It replaces any ban that they have. For a staff member it is 403."""
        return self.run(moderation.ban, id, shapes.NewBan)


class UnbanView(ModerationView):
    @_moderation("unbanPlayer", "Lift a player's ban, if there is one", shapes.Unban)
    def post(self, request: Request, id: str) -> HttpResponse:
        return self.run(moderation.unban, id, shapes.Unban)


class MessageView(ModerationView):
    @_moderation("messagePlayer", "Send a message from the staff", shapes.Message)
    def post(self, request: Request, id: str) -> HttpResponse:
        return self.run(moderation.message, id, shapes.Message)


class DataView(ServiceView):
    @operation(
        "listData", "All of a player's data", tag="data", parameters=[data.DataQuery], answers=page_of(data.DataRow)
    )
    def get(self, request: Request, id: str) -> HttpResponse:
        found = data.page(request, id, self.read_query(data.DataQuery))
        # Asked last, or a merge in between would look like a player who has no data.
        _existing(id)
        return answer(found)


class ValueView(ServiceView):
    @operation("getData", "What a player has under one key", tag="data", answers=data.DataRow)
    def get(self, request: Request, id: str, key: str) -> HttpResponse:
        values.check_key(key)
        _existing(id)
        return answer(values.show(values.get(id, key)))

    @operation(
        "putData", "Write any key of a player's", tag="data", body=data.DataChange, answers=data.DataRow, errors=[409]
    )
    def put(self, request: Request, id: str, key: str) -> HttpResponse:
        """The player can read a key that starts with `server.`, and cannot change it."""
        values.check_key(key)
        return answer(values.show(values.put(id, key, **self.read_body(data.DataChange))))

    @operation("deleteData", "Remove a key, if it is there", tag="data", status=204)
    def delete(self, request: Request, id: str, key: str) -> HttpResponse:
        values.check_key(key)
        self.read_body(Shape)
        values.delete(id, key)
        return answer(status=204)


urlpatterns = [
    route("service/feed", FeedView),
    route("service/matches/<id:id>/record", RecordView),
    route("service/players", PlayersView),
    route("service/players/<id:id>", PlayerView),
    route("service/players/<id:id>/ban", BanView),
    route("service/players/<id:id>/unban", UnbanView),
    route("service/players/<id:id>/message", MessageView),
    route("service/players/<id:id>/data", DataView),
    route("service/players/<id:id>/data/<path:key>", ValueView),
]
