"""Sign in and out."""

from django.http import HttpResponse
from django.utils.translation import get_language
from rest_framework.permissions import AllowAny
from rest_framework.request import Request

from accounts import present
from accounts.api import shapes
from accounts.api.base import PlayerView
from accounts.models import LANGUAGES, Device, Player
from accounts.services import devices, signin
from common import lanes
from common.api.schema import operation
from common.api.views import answer

TAG = "accounts"


class SignInView(PlayerView):
    @property
    def language(self) -> str:
        return next(code for code, _ in LANGUAGES if code.lower() == get_language())

    def session(self, player: Player, device_name: str, status: int = 200) -> HttpResponse:
        return answer({"token": devices.issue_token(player, device_name), "player": present.public(player)}, status)

    def kept_session(self, player: Player, device_name: str, status: int = 200) -> HttpResponse:
        """A caller who is that player already keeps their token."""
        if self.visitor is None or str(player.id) != self.visitor.player:
            return self.session(player, device_name, status)
        if device_name:
            Device.objects.filter(id=self.visitor.device).update(name=device_name)
        return answer({"token": self.request.auth, "player": present.public(player)}, status)


class GuestView(SignInView):
    permission_classes = [AllowAny]

    @operation(
        "signInAsGuest",
        "Play as a guest",
        tag=TAG,
        body=shapes.GuestSignIn,
        answers=shapes.Session,
        status=201,
    )
    def post(self, request: Request) -> HttpResponse:
        body = self.read_body(shapes.GuestSignIn)
        return self.session(signin.create_guest(body.get("name"), self.language), body.get("device_name", ""), 201)


class RegisterView(SignInView):
    permission_classes = [AllowAny]
    lane = lanes.PASSWORDS

    @operation(
        "register",
        "Make an account",
        tag=TAG,
        body=shapes.Registration,
        answers=shapes.Session,
        status=201,
        errors=[409],
    )
    def post(self, request: Request) -> HttpResponse:
        """With a guest's token, that guest becomes the account, and keeps their id, history and token."""
        body = self.read_body(shapes.Registration)
        device_name = body.pop("device_name", "")
        return self.kept_session(signin.register(self.visitor, language=self.language, **body), device_name, 201)


class LoginView(SignInView):
    permission_classes = [AllowAny]
    open_to_the_banned = ("POST",)
    lane = lanes.PASSWORDS

    @operation("logIn", "Sign in on this device", tag=TAG, body=shapes.PasswordSignIn, answers=shapes.Session)
    def post(self, request: Request) -> HttpResponse:
        body = self.read_body(shapes.PasswordSignIn)
        player = signin.log_in(body["login"], body["password"])
        token = signin.token_for(player, body.get("device_name", ""))
        return answer({"token": token, "player": present.public(player)})


class OpenIdView(SignInView):
    permission_classes = [AllowAny]
    lane = lanes.ISSUERS

    @operation(
        "logInWithOpenId",
        "Sign in with Apple, Google or another OpenID issuer",
        tag=TAG,
        body=shapes.OpenIdSignIn,
        answers=shapes.Session,
        errors=[409],
    )
    def post(self, request: Request) -> HttpResponse:
        """A new identity is linked to the caller, if any. A known one signs into its owner."""
        body = self.read_body(shapes.OpenIdSignIn)
        device_name = body.pop("device_name", "")
        return self.kept_session(signin.with_openid(self.visitor, language=self.language, **body), device_name)


class LogoutView(PlayerView):
    open_to_the_banned = ("POST",)

    @operation("logOut", "Revoke this device's token", tag=TAG, status=204)
    def post(self, request: Request) -> HttpResponse:
        devices.revoke(Device.objects.filter(id=self.signed_in_without_body().device))
        return answer(status=204)
