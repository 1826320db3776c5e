"""The export of everything that is held about a player."""

from copy import deepcopy
from typing import Any

from django.http import StreamingHttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from accounts import data_registry
from accounts.api.base import PlayerView
from accounts.api.shapes import Identity, Me
from accounts.models import FriendState
from accounts.notices.api import Notice
from accounts.player_data.api import DataRow
from accounts.services import profile
from common.api.fields import Choice, Id, Integer, Shape, Text
from common.api.schema import operation
from common.api.views import streamed
from common.runtime import lanes
from games.api.account import TAG, Report
from games.api.players import RatingChange, Stats
from games.api.shapes import Match, MatchRecord


class Ban(Shape):
    reason = Text(help_text="The staff's reason, which the player can read.")
    until = serializers.DateTimeField(allow_null=True, help_text="When the ban ends. Null if it has no end.")


class ExportedDevice(Shape):
    id = Id()
    name = Text(allow_blank=True, help_text="The device's label. Empty if there is none.")
    created_at = serializers.DateTimeField()
    last_seen = serializers.DateTimeField(help_text="When the device last used its token, to within five minutes.")
    push_token = Text(allow_null=True, help_text="The device's push token. Null if it has none.")
    push_service = Text(
        allow_null=True, help_text="The service that the device registered with `PUT /me/push`, or null."
    )
    pushed_at = serializers.DateTimeField(
        allow_null=True, help_text="When the server last tried to push to the device. Null if it never has."
    )
    push_answer = Text(
        allow_null=True, help_text="What the push service answered to that try. Null if there was no try."
    )


class ExportedIdentity(Identity):
    issuer = Text(help_text="The provider's URL: the `iss` of its ID tokens.")
    subject = Text(help_text="The player's id at the provider: the `sub` of its ID tokens.")


class ExportedFriend(Shape):
    player = Id(help_text="The other player's id.")
    state = Choice(
        FriendState.values, help_text="`friend`, or a friend request that the player has `sent` or `received`."
    )
    since = serializers.DateTimeField(help_text="When the request was made or, for a friend, accepted.")


# For the API documents: what the apps above this one add to an export.
more_exported: dict[str, Any] = {}


class Export(Shape):
    player = Me()
    created_at = serializers.DateTimeField()
    accepted_terms_at = serializers.DateTimeField(
        allow_null=True, help_text="When the player last accepted the terms of use. Null if they never have."
    )
    ban = Ban(
        allow_null=True,
        help_text="The player's latest ban, which may have run out. Null if there was none, or the staff lifted it.",
    )
    removed_names = serializers.ListField(
        child=serializers.CharField(), help_text="The names that the staff have taken away. The player cannot use them."
    )
    devices = ExportedDevice(many=True, help_text="The devices that are signed in.")
    identities = ExportedIdentity(
        many=True, help_text="The linked accounts at Apple, Google or other OpenID providers."
    )
    blocks = serializers.ListField(child=Id(), help_text="The ids of the players whom this player has blocked.")
    friends = ExportedFriend(many=True, help_text="Friends, and unanswered friend requests.")
    inbox = Notice(many=True, help_text="The notices in the player's inbox.")
    data = DataRow(many=True, help_text="The values stored under `/me/data`.")  # type: ignore[assignment]
    reports = Report(many=True, help_text="The reports that the player has made about others.")
    rating = Integer(
        allow_null=True, help_text="The player's skill rating. Null until they have finished a rated match."
    )
    stats = Stats()
    ratings = RatingChange(many=True, help_text="How each rated match changed the rating.")
    matches = MatchRecord(
        many=True, help_text="Every match that the player hosts or has a seat in, with all its events."
    )
    challenges = Match(many=True, help_text="The waiting matches that hold a seat for the player.")
    unreadable_matches = serializers.ListField(
        child=Id(),
        required=False,
        help_text="The ids of matches that are missing from `matches` because only a newer server can read them. "
        "This can happen during an upgrade: export again later.",
    )

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | deepcopy(more_exported)


class ExportView(PlayerView):
    open_to_the_banned = ("GET",)
    open_to_old_apps = True
    lane = lanes.SLOW

    @operation("exportMe", "Everything held about me", tag=TAG, answers=Export)
    def get(self, request: Request) -> StreamingHttpResponse:
        """Returns all the data that the server holds about the caller, for a "Download my data" button. The answer can
        be large, so save it to a file. A player can export ten times an hour. A banned player and an outdated app can
        call this too.
        """
        return streamed(data_registry.export(profile.player_of(self.signed_in())))
