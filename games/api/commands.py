"""The routes that change a match."""

from collections.abc import Callable, Sequence
from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from accounts.api.base import PlayerView
from common.api.fields import Shape
from common.api.parsing import Json, validate
from common.api.schema import in_path, operation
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
    description="Makes the call safe to retry. Send a new value, such as a UUID, for each action. If the answer is "
    "lost or is a 5xx, repeat the request with the same value, and the server acts only once. A repeated command gets "
    "the first call's `events`, and the match as it is now. Using the value again for a different request is 422 "
    "`idempotency_key_reused`.",
)
CODE_PARAMETER = in_path("code", "The match's invite code. Letter case, spaces and dashes do not matter.")


def idempotency_key(request: Request) -> str | None:
    key = request.META.get("HTTP_IDEMPOTENCY_KEY")
    return None if key is None else validate(_KeyHeader, {KEY_HEADER: key})[KEY_HEADER]


def command_operation(
    name: str,
    summary: str,
    body: type[Shape] | None = None,
    status: int = 200,
    examples: Json | None = None,
    parameters: Sequence[Any] = (),
) -> Any:
    return operation(
        name,
        summary,
        tag="commands",
        body=body,
        examples=examples,
        parameters=[KEY_PARAMETER, *parameters],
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
    @command_operation(
        "roll",
        "Roll the dice",
        bodies.RollCommand,
        examples={"Two dice": {"dice": 2}, "With a version and a nonce": {"version": 2, "nonce": "9f86d081884c7d65"}},
    )
    def post(self, request: Request, id: str) -> HttpResponse:
        """Rolls for the seat whose turn it is. Call it when the match's `turn.action` is `roll`. If no open tiles add
        up to the roll, the turn ends at once, and the answer's `events` include `turn_ended`.

        Errors: 403 `not_seated`; 409 `not_your_turn`, `must_shut`, `not_started`, `match_over` or `stale_version`; 422
        `one_die_not_allowed`.
        """
        return self.run(moves.roll, id, body=bodies.RollCommand)


class ShutView(MoveView):
    @command_operation(
        "shut",
        "Shut tiles that add up to the roll",
        bodies.ShutCommand,
        examples={"After rolling a total of 9": {"tiles": [7, 2]}},
    )
    def post(self, request: Request, id: str) -> HttpResponse:
        """Shuts (flips down) open tiles that add up to the dice. Call it when the match's `turn.action` is `shut`, with
        one of `turn.options`. The same seat then rolls again, unless every tile is shut, which wins the round.

        Errors: 403 `not_seated`; 409 `not_your_turn`, `must_roll`, `not_started`, `match_over` or `stale_version`; 422
        `illegal_shut`, whose `detail` says what is wrong with the tiles.
        """
        return self.run(moves.shut, id, body=bodies.ShutCommand)


class JoinView(CommandView):
    @command_operation("joinMatch", "Join a public match, or accept a challenge")
    def post(self, request: Request, id: str) -> HttpResponse:
        """Accepts a challenge by taking the seat that is held for the caller, or takes the first open seat of a public
        match. For any other match, use `POST /invites/{code}/join`. The match starts when its last seat is taken. If
        the caller already has a seat, the call succeeds with no `events`.

        Errors: 403 `not_invited` if there is no seat that the caller may take; 409 `already_started` or `match_over`.
        """
        return self.run(seating.join, id)


class JoinByInviteView(CommandView):
    @command_operation("joinByInvite", "Take a seat with an invite code", parameters=[CODE_PARAMETER])
    def post(self, request: Request, code: str) -> HttpResponse:
        """Takes an open seat in the match that the code belongs to, even a private one. The match starts when its last
        seat is taken. If the caller already has a seat, the call succeeds with no `events`.

        Errors: 404 for an unknown code; 403 `not_invited` if there is no seat that the caller may take; 409
        `already_started` or `match_over`.
        """
        return self.run(seating.join_by_invite, codes.plain(code))


class LeaveView(CommandView):
    @command_operation("leaveMatch", "Leave a waiting match")
    def post(self, request: Request, id: str) -> HttpResponse:
        """Gives up the caller's seat before the match starts. If a seat is held for the caller, this declines it. To
        leave a match in play, use `POST /matches/{id}/resign`.

        The match is cancelled if its host leaves, or if the last player leaves a quick match or a rematch.

        Errors: 403 `not_seated`; 409 `already_started` or `match_over`.
        """
        return self.run(seating.leave, id)


class DeclineView(CommandView):
    @command_operation("declineMatch", "Decline the seat that is held for me")
    def post(self, request: Request, id: str) -> HttpResponse:
        """Declines a challenge or a rematch offer. The seat becomes an ordinary open seat. The match is cancelled if
        the caller is its host, or if fewer than two people remain seated or challenged.

        Errors: 403 `not_seated` if no seat is held for the caller; 409 `already_started` or `match_over`.
        """
        return self.run(seating.decline, id)


class StartView(CommandView):
    @command_operation(
        "startMatch",
        "Start without waiting for the open seats",
        bodies.StartCommand,
        examples={"Fill the open seats with bots": {"fill": "normal"}, "Drop the open seats": {}},
    )
    def post(self, request: Request, id: str) -> HttpResponse:
        """Starts a waiting match now. Open seats, including held ones, go to bots if you send `fill`, and are otherwise
        dropped. Only the host can do this, except in a quick match, where any seated player can.

        Errors: 403 `not_host` or `not_seated`; 409 `already_started` or `match_over`; 400 `invalid` if no person would
        be playing.
        """
        return self.run(seating.start, id, body=bodies.StartCommand)


class ResignView(MoveView):
    @command_operation(
        "resign", "Resign", bodies.ResignCommand, examples={"All my seats": {}, "One local seat": {"seat": 1}}
    )
    def post(self, request: Request, id: str) -> HttpResponse:
        """Gives up a match in play, on anyone's turn. A seat that resigns cannot win. If one seat remains, it wins. If
        several remain, they play on. On a contest board, resigning scores the tiles that are still open.

        Errors: 403 `not_seated`; 409 `not_started`, `match_over` or `stale_version`.
        """
        return self.run(moves.resign, id, body=bodies.ResignCommand)


class ClaimView(CommandView):
    @command_operation(
        "claimMatch", "Resign a seat that has not moved for three days", bodies.ClaimCommand, examples={"Claim": {}}
    )
    def post(self, request: Request, id: str) -> HttpResponse:
        """In a match with no clock, resigns the opponent whose turn it is, if they have not moved for three days. The
        other seats play on, or the last one wins.

        Errors: 409 `too_soon` if the three days are not over, the match has a clock, or it is the caller's own turn;
        403 `not_seated` if the caller has no seat or has resigned; 409 `not_started`, `match_over` or `stale_version`.
        """
        return self.run(moves.claim, id, body=bodies.ClaimCommand)


class RematchView(CommandView):
    @command_operation("rematch", "Offer or accept a rematch")
    def post(self, request: Request, id: str) -> HttpResponse:
        """Call this with the id of a finished match. The answer holds the new match, which has the same players and
        rules, and is never rated.

        The first player to call creates the new match, and seats are held in it for the others. They accept by making
        this same call, and decline with `POST /matches/{id}/decline` on the new match.

        Errors: 409 `not_finished`; 403 `not_seated`; 403 `not_invited` for a contest board, or if the caller may not
        play with these players.
        """
        return self.run(rematches.rematch, id)


class QuickMatchView(CommandView):
    lane = lanes.QUICK_MATCHES

    @command_operation(
        "quickMatch", "Play strangers", bodies.QuickMatchCommand, examples={"One opponent": {"players": 2}}
    )
    def post(self, request: Request) -> HttpResponse:
        """Seats the caller in a waiting quick match, or creates one. A quick match has the standard rules and a
        30-second clock. It starts when it is full.

        While the match's `status` is `waiting`, repeat this call every 10 seconds, each time with a new
        `Idempotency-Key`. You get the same match back. After 30 seconds without a call, the server gives up the
        caller's seat. To stop searching at once, use `POST /matches/{id}/leave`.
        """
        return self.run(quick_matches.quick_match, body=bodies.QuickMatchCommand)
