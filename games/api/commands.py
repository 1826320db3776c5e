"""The routes that change a match."""

from collections.abc import Callable
from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from accounts.api.base import PlayerView
from common.api.fields import Shape
from common.api.parsing import validate
from common.api.schema import operation
from common.api.views import answer
from common.runtime import lanes
from common.text import codes
from games.api import bodies, shapes
from games.services.commands import Sender
from games.services.lobby import quick_matches, rematches, seating
from games.services.play import moves
from games.services.updates import Outcome

KEY_HEADER = "Idempotency-Key"
_KeyHeader = type("KeyHeader", (Shape,), {KEY_HEADER: bodies.IdempotencyKey()})
KEY_PARAMETER = OpenApiParameter(
    KEY_HEADER,
    {"type": "string", "minLength": 1, "maxLength": 255},
    OpenApiParameter.HEADER,
    description="Any text, new for each command. A repeat with the same key changes nothing, and gets the same events.",
)


def idempotency_key(request: Request) -> str | None:
    key = request.META.get("HTTP_IDEMPOTENCY_KEY")
    return None if key is None else validate(_KeyHeader, {KEY_HEADER: key})[KEY_HEADER]


def command_operation(name: str, summary: str, body: type[Shape] | None = None, status: int = 200) -> Any:
    return operation(
        name,
        summary,
        tag="commands",
        body=body,
        parameters=[KEY_PARAMETER],
        answers=shapes.Outcome,
        status=status,
        errors=[404, 409, 422],
    )


class CommandView(PlayerView):
    def run(
        self, service: Callable[..., Outcome], *args: str, body: type[bodies.Body] = bodies.Body, status: int = 200
    ) -> HttpResponse:
        """Call a service with the path's values and the body's fields."""
        fields = self.read_body(body)
        return answer(service(self.sender(), *args, **fields).body, status)

    def sender(self) -> Sender:
        return Sender(self.signed_in().player, idempotency_key(self.request))


class MoveView(CommandView):
    lane = lanes.MOVES

    @classmethod
    def rank(cls, **path: str) -> lanes.Rank:
        return moves.rank_in(path["id"])


class RollView(MoveView):
    @command_operation("roll", "Roll the dice", bodies.RollCommand)
    def post(self, request: Request, id: str) -> HttpResponse:
        """A roll with no legal shut ends the turn in the same answer."""
        return self.run(moves.roll, id, body=bodies.RollCommand)


class ShutView(MoveView):
    @command_operation("shut", "Shut tiles that make the roll", bodies.ShutCommand)
    def post(self, request: Request, id: str) -> HttpResponse:
        return self.run(moves.shut, id, body=bodies.ShutCommand)


class JoinView(CommandView):
    @command_operation("joinMatch", "Take the seat held for me, or the lowest free one of a public match")
    def post(self, request: Request, id: str) -> HttpResponse:
        """Joining again answers no events."""
        return self.run(seating.join, id)


class JoinByInviteView(CommandView):
    @command_operation("joinByInvite", "Take a seat with an invite code")
    def post(self, request: Request, code: str) -> HttpResponse:
        """The code's case, spaces and dashes do not matter."""
        return self.run(seating.join_by_invite, codes.plain(code))


class LeaveView(CommandView):
    @command_operation("leaveMatch", "Leave a waiting match")
    def post(self, request: Request, id: str) -> HttpResponse:
        """The match is cancelled if its host leaves, or the last player of a quick match or a rematch.

        For a player whose seat is held, this declines it.
        """
        return self.run(seating.leave, id)


class DeclineView(CommandView):
    @command_operation("declineMatch", "Decline the seat that is held for me")
    def post(self, request: Request, id: str) -> HttpResponse:
        """The seat is freed. The match is cancelled if its host declines, or only one person is left in it."""
        return self.run(seating.decline, id)


class StartView(CommandView):
    @command_operation("startMatch", "Start without waiting for the free seats", bodies.StartCommand)
    def post(self, request: Request, id: str) -> HttpResponse:
        """For the host, or anyone in a quick match. Free seats that no bot takes are dropped."""
        return self.run(seating.start, id, body=bodies.StartCommand)


class ResignView(MoveView):
    @command_operation("resign", "Resign", bodies.ResignCommand)
    def post(self, request: Request, id: str) -> HttpResponse:
        return self.run(moves.resign, id, body=bodies.ResignCommand)


class ClaimView(CommandView):
    @command_operation("claimMatch", "Resign a seat that has not moved for three days", bodies.ClaimCommand)
    def post(self, request: Request, id: str) -> HttpResponse:
        """For a player who is still in a match with no clock, and waits for someone else. Sooner is `too_soon`."""
        return self.run(moves.claim, id, body=bodies.ClaimCommand)


class RematchView(CommandView):
    @command_operation("rematch", "Offer or accept a rematch")
    def post(self, request: Request, id: str) -> HttpResponse:
        """Answers with the new match. The first caller makes it, and the others take the seats held for them."""
        return self.run(rematches.rematch, id)


class QuickMatchView(CommandView):
    lane = lanes.QUICK_MATCHES

    @command_operation("quickMatch", "Play strangers", bodies.QuickMatchCommand)
    def post(self, request: Request) -> HttpResponse:
        """While the match waits, ask again every 10 s with a new key. After 30 s of silence your seat is freed."""
        return self.run(quick_matches.quick_match, body=bodies.QuickMatchCommand)
