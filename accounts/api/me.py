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
from common.api.schema import operation, page_of
from common.api.views import answer
from common.runtime import lanes

TAG = "accounts"


class MeView(PlayerView):
    open_to_the_banned = ("GET", "HEAD")

    @operation("getMe", "My account", tag=TAG, answers=shapes.Me)
    def get(self, request: Request) -> HttpResponse:
        return answer(present.private(profile.player_of(self.signed_in())))

    @operation("updateMe", "Change my account", tag=TAG, body=bodies.ProfileChange, answers=shapes.Me, errors=[409])
    def patch(self, request: Request) -> HttpResponse:
        changes = self.read_body(bodies.ProfileChange)
        if "password" in changes:
            lanes.move_to(lanes.PASSWORDS)
        return answer(present.private(profile.update(self.signed_in(), **changes)))


class PasswordView(PlayerView):
    lane = lanes.PASSWORDS

    @operation("changePassword", "Change my password", tag=TAG, body=bodies.PasswordChange, status=204)
    def post(self, request: Request) -> HttpResponse:
        """The other devices are signed out."""
        caller = self.signed_in()
        passwords.change(profile.player_of(caller), caller.device, **self.read_body(bodies.PasswordChange))
        return answer(status=204)


class UnlinkView(PlayerView):
    lane = lanes.ISSUERS

    @operation("unlinkIdentity", "Unlink an identity", tag=TAG, body=bodies.Unlinking, status=204, errors=[409])
    def post(self, request: Request, provider: str) -> HttpResponse:
        """The other devices that signed in with it are signed out."""
        identities.unlink(self.signed_in(), provider, **self.read_body(bodies.Unlinking))
        return answer(status=204)


class DevicesView(PlayerView):
    @operation("listDevices", "My devices", tag=TAG, parameters=[PageQuery], answers=page_of(shapes.Device))
    def get(self, request: Request) -> HttpResponse:
        caller, query = self.signed_in(), self.read_query(PageQuery)
        mine = Device.objects.filter(player_id=caller.player)
        return answer(newest_first(request, query, mine, lambda page: [present.device(d, caller.device) for d in page]))


class DeviceView(PlayerView):
    @operation(
        "updateDevice", "Name a device, or set its push token", tag=TAG, body=bodies.DeviceChange, answers=shapes.Device
    )
    def patch(self, request: Request, id: str) -> HttpResponse:
        caller, changes = self.signed_in(), self.read_body(bodies.DeviceChange)
        return answer(present.device(devices.update(caller, id, **changes), caller.device))

    @operation("revokeDevice", "Sign a device out", tag=TAG, status=204)
    def delete(self, request: Request, id: str) -> HttpResponse:
        devices.revoke(devices.of_player(self.signed_in_without_body(), id))
        return answer(status=204)


class BlocksView(PlayerView):
    @operation(
        "listBlocks", "The players I have blocked", tag=TAG, parameters=[PageQuery], answers=page_of(shapes.Player)
    )
    def get(self, request: Request) -> HttpResponse:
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
    @operation("blockPlayer", "Keep a player out of my matches, and me out of theirs", tag=TAG, status=204)
    def put(self, request: Request, player: str) -> HttpResponse:
        blocks.block(self.signed_in_without_body().player, player)
        return answer(status=204)

    @operation("unblockPlayer", "Lift my block", tag=TAG, status=204)
    def delete(self, request: Request, player: str) -> HttpResponse:
        blocks.unblock(self.signed_in_without_body().player, player)
        return answer(status=204)
