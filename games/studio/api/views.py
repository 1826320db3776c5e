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
        """Lists what has happened on the server, such as new players and ended matches. Keep each answer's `cursor`,
        and send it as the next `after`: you then get every entry exactly once. When `results` is empty you are up to
        date, so wait a second or so before you ask again.

        Entries are kept for 30 days. The answer is 410 `cursor_expired` if entries after your cursor have expired, or
        if the server was restored from a backup that is older than your cursor.
        """
        query = self.read_query(shapes.FeedQuery)
        after = feed.Cursor.read(query["after"]) if "after" in query else None
        return answer(feed.read(after, min(query["limit"], feed.PAGE)))


class RecordView(ServiceView):
    @operation("getRecord", "Any match, with all its events", tag="matches", answers=MatchRecord)
    def get(self, request: Request, id: str) -> HttpResponse:
        """Returns any match with all its events, even a private match. A contest board (one player's solo match in a
        contest) is 404 until the contest is over, because it would reveal the dice.
        """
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
        """Lists every player, including guests and banned players. Use it to bring your own records up to date after
        missing part of the feed.
        """
        return answer(oldest_first(request, self.read_query(PageQuery), _players(), _shown))


class PlayerView(ServiceView):
    @operation("getPlayer", "A player, with statistics", tag="players", answers=shapes.ServicePlayer)
    def get(self, request: Request, id: str) -> HttpResponse:
        """Returns a player's profile, daily streak and ban. The answer is 404 for a player who was deleted, or for a
        guest who was merged into an account.
        """
        return answer(_shown([_existing(id)])[0])


def _moderation(name: str, summary: str, body: type[Shape], examples: Json) -> Any:
    once = OpenApiParameter(
        KEY_HEADER,
        str,
        OpenApiParameter.HEADER,
        description="Makes the call safe to retry: a repeat with the same value changes nothing. Use up to 255 "
        "characters, such as the `cursor` of the feed entry that you are acting on. Using the value again for a "
        "different request is 422 `idempotency_key_reused`.",
    )
    return operation(
        name, summary, tag="players", body=body, examples=examples, parameters=[once], status=204, errors=[422]
    )


class ModerationView(ServiceView):
    def run(self, do: Callable[..., None], id: str, body: type[Shape]) -> HttpResponse:
        moderation.once(do, self.key, idempotency_key(self.request), id, self.read_body(body))
        return answer(status=204)


class BanView(ModerationView):
    @_moderation(
        "banPlayer",
        "Ban a player",
        shapes.NewBan,
        examples={
            "With no end": {"reason": "Cheating in rated matches."},
            "Until a date": {"reason": "Offensive name.", "until": "2030-02-07T12:00:00Z"},
        },
    )
    def post(self, request: Request, id: str) -> HttpResponse:
        """Bans the player, replacing any ban that they have. They leave or resign their unfinished matches, and most of
        their calls get 403 `banned`. The ban goes in the staff's log under the key's name.

        Errors: 403 `forbidden` if the player is a staff member.
        """
        return self.run(moderation.ban, id, shapes.NewBan)


class UnbanView(ModerationView):
    @_moderation(
        "unbanPlayer",
        "Lift a player's ban, if there is one",
        shapes.Unban,
        examples={"With a note": {"reason": "Appeal accepted."}},
    )
    def post(self, request: Request, id: str) -> HttpResponse:
        """Ends the player's ban. Matches that the ban made them leave or resign do not come back. The answer is 204
        even if the player was not banned.

        Errors: 403 `forbidden` if the player is a staff member.
        """
        return self.run(moderation.unban, id, shapes.Unban)


class MessageView(ModerationView):
    @_moderation(
        "messagePlayer",
        "Send a message from the staff",
        shapes.Message,
        examples={"A reward": {"text": "You won 50 coins for your seven-day streak!"}},
    )
    def post(self, request: Request, id: str) -> HttpResponse:
        """Puts a `staff_message` notice in the player's inbox, and pushes it to their devices. The server does not
        translate the text, so write it in the player's `language`.
        """
        return self.run(moderation.message, id, shapes.Message)


class DataView(ServiceView):
    @operation(
        "listData", "All of a player's data", tag="data", parameters=[data.DataQuery], answers=page_of(data.DataRow)
    )
    def get(self, request: Request, id: str) -> HttpResponse:
        """Lists every value that is stored for the player, sorted by key. These are the values that their app sees
        under `/me/data`.
        """
        found = data.page(request, id, self.read_query(data.DataQuery))
        # Asked last, or a merge in between would look like a player who has no data.
        _existing(id)
        return answer(found)


class ValueView(ServiceView):
    @operation("getData", "What a player has under one key", tag="data", parameters=[data.KEY], answers=data.DataRow)
    def get(self, request: Request, id: str, key: str) -> HttpResponse:
        """Returns one stored value with its `version`. The answer is 404 if the player or the key does not exist."""
        values.check_key(key)
        _existing(id)
        return answer(values.show(values.get(id, key)))

    @operation(
        "putData",
        "Write any key of a player's",
        tag="data",
        body=data.DataChange,
        parameters=[data.KEY],
        answers=data.DataRow,
        errors=[409],
        examples={"A new key": {"value": "50", "version": 0}},
    )
    def put(self, request: Request, id: str, key: str) -> HttpResponse:
        """Creates or replaces a value. Keep coins and purchases under keys that start with `server.`, which the player
        can read but cannot change. A player can have 100 such keys, and 100 others.

        Send `version`, so that two writers cannot overwrite each other's changes. After 409 `stale_version`, read the
        value again and retry.
        """
        values.check_key(key)
        return answer(values.show(values.put(id, key, **self.read_body(data.DataChange))))

    @operation("deleteData", "Remove a key, if it is there", tag="data", parameters=[data.KEY], status=204)
    def delete(self, request: Request, id: str, key: str) -> HttpResponse:
        """Deletes a value. The answer is 204 even if the key did not exist. If you write the key again, its `version`
        starts again at 1.
        """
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
