"""The caller's own account."""

from django.http import HttpResponse
from rest_framework.request import Request

from accounts import present
from accounts.api import bodies, shapes
from accounts.api.base import PlayerView
from accounts.models import Device
from accounts.services import profile
from accounts.services.auth import devices, identities, passwords
from accounts.services.social import blocks
from common.api.paging import PageQuery, newest_first
from common.api.schema import in_path, operation, page_of
from common.api.views import answer
from common.runtime import lanes

TAG = "accounts"
_PROVIDER = in_path("provider", "The `provider` of one of the `identities` in `GET /me`, such as `apple`.")
_PLAYER = in_path("player", "The other player's id.")


class MeView(PlayerView):
    open_to_the_banned = ("GET", "HEAD")

    @operation("getMe", "My account", tag=TAG, answers=shapes.Me)
    def get(self, request: Request) -> HttpResponse:
        """Returns the caller's own account. A banned player can call it too."""
        return answer(present.private(profile.player_of(self.signed_in())))

    @operation(
        "updateMe",
        "Change my account",
        tag=TAG,
        body=bodies.ProfileChange,
        answers=shapes.Me,
        errors=[409],
        examples={
            "Name and avatar": {"name": "Ana Maria", "avatar": "fox"},
            "Email address": {"email": "ana.maria@example.org", "password": "correct horse battery"},
            "Fewer pushes": {"muted": ["your_turn", "friend_request"]},
        },
    )
    def patch(self, request: Request) -> HttpResponse:
        """Changes the fields that you send, and leaves the others as they are.

        Errors: 409 `username_taken` or `email_taken`; 409 `last_way_in` if you remove an email address that is the
        player's only way to sign in; 400 `invalid` naming `password` if the password is needed and is missing or wrong.
        """
        changes = self.read_body(bodies.ProfileChange)
        if "password" in changes:
            lanes.move_to(lanes.PASSWORDS)
        return answer(present.private(profile.update(self.signed_in(), **changes)))


class PasswordView(PlayerView):
    lane = lanes.PASSWORDS

    @operation(
        "changePassword",
        "Change my password",
        tag=TAG,
        body=bodies.PasswordChange,
        status=204,
        examples={"New password": {"current": "correct horse battery", "password": "seven tiles left open"}},
    )
    def post(self, request: Request) -> HttpResponse:
        """Changes the caller's password, or sets their first one. This device stays signed in, and all others are
        signed out.

        Errors: 400 `invalid` if `current` is missing or wrong, or if `password` is too weak.
        """
        caller = self.signed_in()
        passwords.change(profile.player_of(caller), caller.device, **self.read_body(bodies.PasswordChange))
        return answer(status=204)


class UnlinkView(PlayerView):
    lane = lanes.ISSUERS

    @operation(
        "unlinkIdentity",
        "Unlink an identity",
        tag=TAG,
        body=bodies.Unlinking,
        parameters=[_PROVIDER],
        status=204,
        errors=[409],
        examples={
            "With an ID token": {"id_token": "ID_TOKEN"},
            "With the password": {"password": "correct horse battery"},
        },
    )
    def post(self, request: Request, provider: str) -> HttpResponse:
        """Stops an identity at Apple, Google or another provider from signing in to this account. Send either
        `id_token` or `password` as proof. Other devices that signed in with the identity are signed out.

        Errors: 400 `invalid` if the proof is missing or wrong; 404 if no identity at that provider is linked; 409
        `last_way_in` if the player would have no way left to sign in.
        """
        identities.unlink(self.signed_in(), provider, **self.read_body(bodies.Unlinking))
        return answer(status=204)


class DevicesView(PlayerView):
    @operation("listDevices", "My devices", tag=TAG, parameters=[PageQuery], answers=page_of(shapes.Device))
    def get(self, request: Request) -> HttpResponse:
        """Lists the devices that are signed in as the caller, newest first. Each sign-in makes one device, with its own
        token.
        """
        caller, query = self.signed_in(), self.read_query(PageQuery)
        mine = Device.objects.filter(player_id=caller.player)
        return answer(newest_first(request, query, mine, lambda page: [present.device(d, caller.device) for d in page]))


class DeviceView(PlayerView):
    @operation(
        "updateDevice",
        "Name a device, or set its push token",
        tag=TAG,
        body=bodies.DeviceChange,
        answers=shapes.Device,
        examples={"Rename": {"name": "Kitchen tablet"}},
    )
    def patch(self, request: Request, id: str) -> HttpResponse:
        """Changes the fields that you send, on one of the devices in `GET /me/devices`."""
        caller, changes = self.signed_in(), self.read_body(bodies.DeviceChange)
        return answer(present.device(devices.update(caller, id, **changes), caller.device))

    @operation("revokeDevice", "Sign a device out", tag=TAG, status=204)
    def delete(self, request: Request, id: str) -> HttpResponse:
        """Signs out one of the devices in `GET /me/devices`. Its token stops working, its sockets close and its pushes
        stop.
        """
        devices.revoke(devices.of_player(self.signed_in_without_body(), id))
        return answer(status=204)


class BlocksView(PlayerView):
    @operation(
        "listBlocks", "The players I have blocked", tag=TAG, parameters=[PageQuery], answers=page_of(shapes.Player)
    )
    def get(self, request: Request) -> HttpResponse:
        """Lists the players whom the caller has blocked, the most recent first. There is no way to list who has blocked
        the caller.
        """
        mine = profile.player_of(self.signed_in()).blocks.select_related("blocked")
        page = newest_first(
            request,
            self.read_query(PageQuery),
            mine,
            lambda rows: [present.public(block.blocked) for block in rows],
            tiebreak="blocked_id",
        )
        return answer(page)


class BlockView(PlayerView):
    @operation("blockPlayer", "Block a player", tag=TAG, parameters=[_PLAYER], status=204)
    def put(self, request: Request, player: str) -> HttpResponse:
        """Keeps the two players apart: neither can join or challenge the other, and quick matches do not pair them. Any
        friendship ends, and one of them leaves each waiting match that they share. Matches in play go on. The blocked
        player is not told. Blocking a player again changes nothing.
        """
        blocks.block(self.signed_in_without_body().player, player)
        return answer(status=204)

    @operation("unblockPlayer", "Unblock a player", tag=TAG, parameters=[_PLAYER], status=204)
    def delete(self, request: Request, player: str) -> HttpResponse:
        """Removes the caller's block on this player. It does not bring back a friendship. The answer is 204 even if
        there was no block.
        """
        blocks.unblock(self.signed_in_without_body().player, player)
        return answer(status=204)
