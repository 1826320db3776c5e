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
from common.api.schema import SOME_ID, operation
from common.api.views import answer
from common.errors import Invalid, NotFound
from common.runtime import lanes
from games.services import queries
from games.services.account import deletion, merge

TAG = "accounts"


class NewReport(Shape):
    player = Id(help_text="The id of the player to report.")
    reason = Choice(ReportRow.Reason.values, help_text="`name` for an offensive name, `cheating`, or `other`.")
    match = Id(
        required=False,
        allow_null=True,
        help_text="The id of the match in which it happened, if any. The caller must be allowed to see that match.",
    )
    text = Text(max_length=2000, required=False, allow_blank=True, help_text="The reporter's own words, for the staff.")


class Report(Shape):
    id = Id()
    player = Id(help_text="The id of the reported player.")
    reason = Choice(ReportRow.Reason.values, help_text="`name` for an offensive name, `cheating`, or `other`.")
    match = Id(allow_null=True, help_text="The id of the match in which it happened. Null if the report names none.")
    text = Text(allow_blank=True, help_text="The reporter's own words. Empty if they gave none.")
    created_at = serializers.DateTimeField()


class AccountDeletion(Shape):
    password = Password(required=False, help_text="The current password. Required if the account has one.")


class GuestToMerge(Shape):
    token = Text(max_length=255, help_text="The guest's token, which the app used before the player signed in.")
    password = Password(required=False, help_text="The guest's password. Required only if the guest has set one.")


class MergedGuest(Shape):
    matches = Integer(
        help_text="The number of matches that move to the account, including any that are still being moved."
    )


class ReportsView(PlayerView):
    @operation(
        "reportPlayer",
        "Report a player to the staff",
        tag=TAG,
        body=NewReport,
        answers=Report,
        status=201,
        examples={
            "Cheating in a match": {
                "player": SOME_ID,
                "reason": "cheating",
                "text": "Plays both seats from two accounts.",
            }
        },
    )
    def post(self, request: Request) -> HttpResponse:
        """Sends a report to the staff. The caller gets a `report_closed` notice when the staff have dealt with it.
        Reporting a player does not block them.
        """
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

    @operation(
        "deleteMe",
        "Delete my account",
        tag=TAG,
        body=AccountDeletion,
        status=204,
        examples={"With a password": {"password": "correct horse battery"}},
    )
    def post(self, request: Request) -> HttpResponse:
        """Deletes the caller's account and personal data for good, and signs out every device. The player leaves or
        resigns their unfinished matches. Opponents keep their past matches, in which the seat keeps the player's id and
        is named "Deleted player". A banned player and an outdated app can call this too.

        Errors: 400 `invalid` if `password` is needed and is missing or wrong.
        """
        player = profile.player_of(self.signed_in())
        passwords.require_password(player, self.read_body(AccountDeletion).get("password"))
        deletion.delete(str(player.id), player)
        return answer(status=204)


class MergeView(PlayerView):
    # Like a deletion, it may check a password. But a long history must not hold up sign-ins.
    lane = lanes.SLOW

    @operation(
        "mergeGuest",
        "Merge a guest into my account",
        tag=TAG,
        body=GuestToMerge,
        answers=MergedGuest,
        examples={"After signing in": {"token": "GUEST_TOKEN"}},
    )
    def post(self, request: Request) -> HttpResponse:
        """Call this after a guest signs in to an existing account. Send the account's token as the bearer token, and
        the guest's token in the body. The guest's matches, statistics, friends, stored data, blocks and reports move to
        the account, and the guest is deleted.

        A match that both of them are in does not move. A long history moves in the background, unfinished matches
        first. If the answer is lost, repeat the call within a day to get the same answer.

        Errors: 400 `invalid` naming `token` if the token is unknown or signed out, or belongs to a registered player, a
        banned guest or the caller.
        """
        return answer({"matches": merge.merge(self.signed_in(), **self.read_body(GuestToMerge))})
