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
from common.api.schema import in_path, operation, page_of
from common.api.views import answer
from games.services.stats import friend_list
from games.store import friends as stored

TAG = "friends"


class Friend(Shape):
    player = Player()
    state = Choice(
        FriendState.values,
        help_text="`friend`: the two are friends. `sent`: the caller has asked, and waits for an answer. `received`: "
        "the other player has asked, and the caller can accept or decline.",
    )
    since = serializers.DateTimeField(help_text="When the request was made or, for a friend, accepted.")
    last_seen = serializers.DateTimeField(
        allow_null=True,
        help_text="When the friend last used the app, rounded down to five minutes. Null for a request, and for a "
        "friend who is signed out on every device.",
    )
    match = Id(
        allow_null=True,
        help_text="The id of a public match that the friend is playing now, which the caller can watch. Null if "
        "there is none, and for a request.",
    )


class FriendsQuery(PageQuery):
    state = Choice(
        FriendState.values,
        required=False,
        help_text="List only each `friend`, or only the requests that the caller has `sent` or `received`.",
    )


class FriendsView(PlayerView):
    @operation("listFriends", "My friends and requests", tag=TAG, parameters=[FriendsQuery], answers=page_of(Friend))
    def get(self, request: Request) -> HttpResponse:
        """Lists the caller's friends and unanswered friend requests, newest first."""
        player, query = self.signed_in().player, self.read_query(FriendsQuery)
        read = partial(stored.page, player, query.get("state"))
        return answer(read_by_time(request, query, read, friend_list.show, attrgetter("since", "player.id")))


class SeenState(Shape):
    state = Choice(
        [*FriendState.values, friends.NONE],
        required=False,
        help_text="The `state` that your screen shows for this player, or `none` if it shows no friendship or "
        "request. If the state has changed since, the call does nothing and answers 409 `stale_version`. This keeps "
        "a late tap on Decline from ending a friendship.",
    )


_PLAYER = in_path("player", "The other player's id.")
_IF_UNCHANGED: dict[str, Any] = {"tag": TAG, "parameters": [_PLAYER, SeenState], "errors": [409]}


class FriendView(PlayerView):
    @operation("addFriend", "Ask a player to be my friend, or accept", answers=Friend, **_IF_UNCHANGED)
    def put(self, request: Request, player: str) -> HttpResponse:
        """Sends a friend request, or accepts the request that this player has sent. The answer's `state` says which
        happened. Repeating the call changes nothing.

        Errors: 400 `invalid` if the caller has blocked this player; 429 `rate_limited` at 500 friends or 100 unanswered
        requests.
        """
        return answer(friend_list.ask(self.signed_in_without_body().player, player, **self.read_query(SeenState)))

    @operation("removeFriend", "Withdraw, decline or unfriend", status=204, **_IF_UNCHANGED)
    def delete(self, request: Request, player: str) -> HttpResponse:
        """Withdraws the caller's request, declines this player's request, or ends the friendship, whichever applies.
        The answer is 204 even if there was nothing to remove.
        """
        friends.end(self.signed_in_without_body().player, player, **self.read_query(SeenState))
        return answer(status=204)
