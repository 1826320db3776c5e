"""The caller's friends. These routes are here because a friend's row names a match."""

from functools import partial
from operator import attrgetter
from typing import Any

from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from accounts.api.base import PlayerView
from accounts.api.shapes import Player
from accounts.models import FriendState
from accounts.services.social import friends
from common.api.fields import Choice, Id, Shape
from common.api.paging import PageQuery, read_by_time
from common.api.schema import operation, page_of
from common.api.views import answer
from games.services.stats import friend_list
from games.store import friends as stored

TAG = "friends"


class Friend(Shape):
    player = Player()
    state = Choice(FriendState.values)
    since = serializers.DateTimeField()
    last_seen = serializers.DateTimeField(allow_null=True, help_text="For friends alone, to five minutes.")
    match = Id(allow_null=True, help_text="For friends alone: a public match that they are playing.")


class FriendsQuery(PageQuery):
    state = Choice(FriendState.values, required=False)


class FriendsView(PlayerView):
    @operation("listFriends", "My friends and requests", tag=TAG, parameters=[FriendsQuery], answers=page_of(Friend))
    def get(self, request: Request) -> HttpResponse:
        player, query = self.signed_in().player, self.read_query(FriendsQuery)
        read = partial(stored.page, player, query.get("state"))
        return answer(read_by_time(request, query, read, friend_list.show, attrgetter("since", "player.id")))


class SeenState(Shape):
    state = Choice(
        [*FriendState.values, friends.NONE],
        required=False,
        help_text="The state that I last saw. If it is another now, this is `stale_version` and nothing changes.",
    )


_IF_UNCHANGED: dict[str, Any] = {"tag": TAG, "parameters": [SeenState], "errors": [409]}


class FriendView(PlayerView):
    @operation("addFriend", "Ask a player to be my friend, or accept", answers=Friend, **_IF_UNCHANGED)
    def put(self, request: Request, player: str) -> HttpResponse:
        """Repeating it changes nothing."""
        return answer(friend_list.ask(self.signed_in_without_body().player, player, **self.read_query(SeenState)))

    @operation("removeFriend", "Withdraw, decline or unfriend", status=204, **_IF_UNCHANGED)
    def delete(self, request: Request, player: str) -> HttpResponse:
        friends.end(self.signed_in_without_body().player, player, **self.read_query(SeenState))
        return answer(status=204)
