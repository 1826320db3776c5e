"""The account routes that have to know about matches: reports, export, deletion and merging."""

from copy import deepcopy
from typing import Any

from django.http import HttpResponse, StreamingHttpResponse
from django.utils.translation import gettext_noop
from rest_framework import serializers
from rest_framework.request import Request

from accounts import data_registry, present
from accounts.api.base import PlayerView
from accounts.api.bodies import Password
from accounts.api.shapes import Identity, Me
from accounts.models import FriendState
from accounts.models import Report as ReportRow
from accounts.notices.api import Notice
from accounts.player_data.api import DataRow
from accounts.services import profile
from accounts.services.auth import passwords
from accounts.services.social import reports
from common.api.fields import Choice, Id, Integer, Shape, Text
from common.api.schema import operation
from common.api.views import answer, streamed
from common.errors import Invalid, NotFound
from common.runtime import lanes
from games.api.players import RatingChange, Stats
from games.api.shapes import Match, MatchRecord
from games.services import queries
from games.services.account import deletion, merge

TAG = "accounts"


class NewReport(Shape):
    player = Id()
    reason = Choice(ReportRow.Reason.values)
    match = Id(required=False, allow_null=True)
    text = Text(max_length=2000, required=False, allow_blank=True)


class Report(Shape):
    id = Id()
    player = Id()
    reason = Choice(ReportRow.Reason.values)
    match = Id(allow_null=True)
    text = Text(allow_blank=True)
    created_at = serializers.DateTimeField()


class AccountDeletion(Shape):
    password = Password(required=False, help_text="Needed if the account has a password.")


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


class GuestToMerge(Shape):
    token = Text(max_length=255, help_text="The guest's.")
    password = Password(required=False, help_text="The guest's, if they have set one.")


class MergedGuest(Shape):
    matches = Integer(help_text="How many become mine.")


class ReportsView(PlayerView):
    @operation("reportPlayer", "Report a player to the staff", tag=TAG, body=NewReport, answers=Report, status=201)
    def post(self, request: Request) -> HttpResponse:
        reporter, body = self.signed_in().player, self.read_body(NewReport)
        try:
            if body.get("match"):
                queries.visible(reporter, body["match"])
        except NotFound:
            raise Invalid({"match": [gettext_noop("There is no such match.")]}) from None
        return answer(present.report(reports.report(reporter, **body)), 201)


class ExportView(PlayerView):
    open_to_the_banned = ("GET",)
    open_to_old_apps = True
    lane = lanes.SLOW

    @operation("exportMe", "Everything held about me", tag=TAG, answers=Export)
    def get(self, request: Request) -> StreamingHttpResponse:
        return streamed(data_registry.export(profile.player_of(self.signed_in())))


class DeleteView(PlayerView):
    open_to_the_banned = ("POST",)
    open_to_old_apps = True
    lane = lanes.SLOW

    @operation("deleteMe", "Delete my account", tag=TAG, body=AccountDeletion, status=204)
    def post(self, request: Request) -> HttpResponse:
        """Leaves or resigns unfinished matches, and erases personal data. Seats keep the id, as "Deleted player"."""
        player = profile.player_of(self.signed_in())
        passwords.require_password(player, self.read_body(AccountDeletion).get("password"))
        deletion.delete(str(player.id), player)
        return answer(status=204)


class MergeView(PlayerView):
    # Like a deletion, it may check a password. But a long history must not hold up sign-ins.
    lane = lanes.SLOW

    @operation("mergeGuest", "Merge a guest into my account", tag=TAG, body=GuestToMerge, answers=MergedGuest)
    def post(self, request: Request) -> HttpResponse:
        """The guest's matches, statistics, blocks and reports become mine, and the guest is erased.

        A match that holds us both is not moved. The same call can be made again for a day, and gets the same answer.
        A long history is moved in the background, unfinished matches first.
        """
        return answer({"matches": merge.merge(self.signed_in(), **self.read_body(GuestToMerge))})
