"""Take over a guest's matches."""

from django.http import HttpResponse
from rest_framework.request import Request

from accounts.api.base import PlayerView
from accounts.api.shapes import Password
from common.api.fields import Integer, Shape, Text
from common.api.schema import operation
from common.api.views import answer
from common.runtime import lanes
from games.services.account import merge


class GuestToMerge(Shape):
    token = Text(max_length=255, help_text="The guest's.")
    password = Password(required=False, help_text="The guest's, if they have set one.")


class MergedGuest(Shape):
    matches = Integer(help_text="How many become mine.")


class MergeView(PlayerView):
    # Like a deletion, it may check a password. But a long history must not hold up sign-ins.
    lane = lanes.SLOW

    @operation("mergeGuest", "Merge a guest into my account", tag="accounts", body=GuestToMerge, answers=MergedGuest)
    def post(self, request: Request) -> HttpResponse:
        """The guest's matches, statistics, blocks and reports become mine, and the guest is erased.

        A match that holds us both is not moved. The same call can be made again for a day, and gets the same answer.
        A long history is moved in the background, unfinished matches first.
        """
        return answer({"matches": merge.merge(self.signed_in(), **self.read_body(GuestToMerge))})
