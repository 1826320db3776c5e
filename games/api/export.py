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
    reason = Text()
    until = serializers.DateTimeField(allow_null=True)


class ExportedDevice(Shape):
    id = Id()
    name = Text(allow_blank=True)
    created_at = serializers.DateTimeField()
    last_seen = serializers.DateTimeField()
    push_token = Text(allow_null=True)
    push_service = Text(allow_null=True)
    pushed_at = serializers.DateTimeField(allow_null=True, help_text="When a push was last tried.")
    push_answer = Text(allow_null=True, help_text="What its service said.")


class ExportedIdentity(Identity):
    issuer = Text()
    subject = Text()


class ExportedFriend(Shape):
    player = Id()
    state = Choice(FriendState.values)
    since = serializers.DateTimeField()


# For the API documents: what the apps above this one add to an export.
more_exported: dict[str, Any] = {}


class Export(Shape):
    player = Me()
    created_at = serializers.DateTimeField()
    accepted_terms_at = serializers.DateTimeField(allow_null=True)
    ban = Ban(allow_null=True)
    devices = ExportedDevice(many=True)
    identities = ExportedIdentity(many=True)
    blocks = serializers.ListField(child=Id())
    friends = ExportedFriend(many=True)
    inbox = Notice(many=True)
    data = DataRow(many=True)  # type: ignore[assignment]
    reports = Report(many=True, help_text="Those that the player made.")
    rating = Integer(allow_null=True)
    stats = Stats()
    ratings = RatingChange(many=True)
    matches = MatchRecord(many=True)
    challenges = Match(many=True, help_text="The waiting matches that hold a seat for the player.")
    unreadable_matches = serializers.ListField(
        child=Id(), required=False, help_text="Left out of `matches`, since a newer version of the server made them."
    )

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | deepcopy(more_exported)


class ExportView(PlayerView):
    open_to_the_banned = ("GET",)
    open_to_old_apps = True
    lane = lanes.SLOW

    @operation("exportMe", "Everything held about me", tag=TAG, answers=Export)
    def get(self, request: Request) -> StreamingHttpResponse:
        return streamed(data_registry.export(profile.player_of(self.signed_in())))
