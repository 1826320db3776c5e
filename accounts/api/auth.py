"""The routes under /auth: signing in and out, confirming an address and resetting a password."""

from django.http import HttpResponse
from rest_framework.request import Request

from accounts import present
from accounts.api import bodies, shapes
from accounts.api.base import IGNORING_TOKENS, PlayerView, PublicView
from accounts.models import Device, Identity, Player
from accounts.services.auth import devices, passwords, recovery, signin
from accounts.services.mail import email_addresses, mailer
from common.api.schema import operation
from common.api.views import answer
from common.runtime import lanes
from common.text import languages

TAG = "accounts"


class SignInView(PublicView):
    def session(
        self, player: Player, device_name: str, status: int = 200, identity: Identity | None = None
    ) -> HttpResponse:
        return _signed_in(player, signin.session_for(player, device_name, identity), status)

    def kept_session(
        self, player: Player, device_name: str, status: int = 200, identity: Identity | None = None
    ) -> HttpResponse:
        """A caller who is that player already keeps their token."""
        if self.visitor is None or str(player.id) != self.visitor.player:
            return self.session(player, device_name, status, identity)
        if device_name:
            Device.objects.filter(id=self.visitor.device).update(name=device_name)
        return _signed_in(player, devices.Session(str(self.request.auth), self.visitor.device), status)


def _signed_in(player: Player, session: devices.Session, status: int) -> HttpResponse:
    return answer(session._asdict() | {"player": present.public(player)}, status)


class GuestView(SignInView):
    @operation(
        "signInAsGuest",
        "Play as a guest",
        tag=TAG,
        body=bodies.GuestSignIn,
        answers=shapes.Session,
        status=201,
    )
    def post(self, request: Request) -> HttpResponse:
        body = self.read_body(bodies.GuestSignIn)
        return _signed_in(*signin.create_guest(body.get("name"), languages.active(), body.get("device_name", "")), 201)


class RegisterView(SignInView):
    lane = lanes.PASSWORDS

    @operation(
        "register",
        "Make an account",
        tag=TAG,
        body=bodies.Registration,
        answers=shapes.Session,
        status=201,
        errors=[409],
    )
    def post(self, request: Request) -> HttpResponse:
        """With a guest's token, that guest becomes the account, and keeps their id, history and token.

        So does a player who signed in with Apple or Google, and has neither a username nor a password. The same call
        again, with that token, succeeds again. Any other player's token makes a second account.
        """
        body = self.read_body(bodies.Registration)
        device_name = body.pop("device_name", "")
        return self.kept_session(signin.register(self.visitor, language=languages.active(), **body), device_name, 201)


class LoginView(SignInView):
    authentication_classes = IGNORING_TOKENS
    open_to_the_banned = ("POST",)
    lane = lanes.PASSWORDS

    @operation("logIn", "Sign in on this device", tag=TAG, body=bodies.PasswordSignIn, answers=shapes.Session)
    def post(self, request: Request) -> HttpResponse:
        body = self.read_body(bodies.PasswordSignIn)
        return self.session(signin.log_in(body["login"], body["password"]), body.get("device_name", ""))


class OpenIdView(SignInView):
    lane = lanes.ISSUERS

    @operation(
        "logInWithOpenId",
        "Sign in with Apple, Google or another OpenID issuer",
        tag=TAG,
        body=bodies.OpenIdSignIn,
        answers=shapes.Session,
        errors=[409],
    )
    def post(self, request: Request) -> HttpResponse:
        """A known identity signs into its owner. A new one is linked to the caller, if any.

        A caller who has a password must give it for that. Otherwise the answer is `invalid`, naming `password`, and the
        same ID token can be sent again with it.
        """
        body = self.read_body(bodies.OpenIdSignIn)
        device_name = body.pop("device_name", "")
        identity = signin.with_openid(self.visitor, language=languages.active(), **body)
        return self.kept_session(identity.player, device_name, identity=identity)


class LogoutView(PlayerView):
    open_to_the_banned = ("POST",)

    @operation("logOut", "Revoke this device's token", tag=TAG, status=204)
    def post(self, request: Request) -> HttpResponse:
        devices.revoke(Device.objects.filter(id=self.signed_in_without_body().device))
        return answer(status=204)


class ConfirmEmailView(PublicView):
    @operation("confirmEmail", "Confirm an address", tag=TAG, body=bodies.MailToken, status=204, errors=[409])
    def post(self, request: Request) -> HttpResponse:
        email_addresses.confirm(**self.read_body(bodies.MailToken))
        return answer(status=204)


class RequestResetView(PublicView):
    authentication_classes = IGNORING_TOKENS

    @operation("requestPasswordReset", "Mail a reset link", tag=TAG, body=bodies.ResetRequest, status=202, errors=[409])
    def post(self, request: Request) -> HttpResponse:
        """The answer is the same whether or not the address is known. Only a confirmed one gets mail.

        On a site that sends no mail, it is 409 `mail_off`.
        """
        mailer.send_reset(**self.read_body(bodies.ResetRequest))
        return answer(status=202)


class ResetView(PublicView):
    authentication_classes = IGNORING_TOKENS
    lane = lanes.PASSWORDS

    @operation("resetPassword", "Set a new password", tag=TAG, body=bodies.PasswordReset, status=204)
    def post(self, request: Request) -> HttpResponse:
        """A token works once. Every device is signed out."""
        passwords.reset(**self.read_body(bodies.PasswordReset))
        return answer(status=204)


class RecoverView(PublicView):
    authentication_classes = IGNORING_TOKENS
    open_to_the_banned = ("POST",)
    lane = lanes.PASSWORDS

    @operation(
        "recoverAccount", "Sign in with a link from support", tag=TAG, body=bodies.Recovery, answers=shapes.Session
    )
    def post(self, request: Request) -> HttpResponse:
        """Support can give a player who is locked out a link, `/account/recover?token=…`. This call signs this device
        in to that account, and signs all its other devices out.

        The token works once, for a day. A token that is wrong, used or expired is 400 `invalid`. If the new password is
        refused, the token still works.
        """
        return _signed_in(*recovery.recover(**self.read_body(bodies.Recovery)), 200)
