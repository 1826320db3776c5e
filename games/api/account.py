"""The account routes that have to know about matches: reports, deletion and merging."""

from django.http import HttpResponse
from django.utils.translation import gettext_noop
from rest_framework import serializers
from rest_framework.request import Request

from accounts import present
from accounts.api.base import PlayerView
from accounts.api.bodies import Password
from accounts.models import Report as ReportRow
from accounts.services import profile
from accounts.services.auth import passwords
from accounts.services.social import reports
from common.api.fields import Choice, Id, Integer, Shape, Text
from common.api.schema import operation
from common.api.views import answer
from common.errors import Invalid, NotFound
from common.runtime import lanes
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
