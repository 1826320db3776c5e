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
        examples={"With a name": {"name": "Ana", "device_name": "Pixel 9"}},
    )
    def post(self, request: Request) -> HttpResponse:
        """Creates a player with no username or password, and returns their token. Call it when the app first starts,
        and keep the token. The guest can register later and keep their matches.
        """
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
        examples={
            "With an email address": {
                "username": "ana",
                "password": "correct horse battery",
                "email": "ana@example.org",
            }
        },
    )
    def post(self, request: Request) -> HttpResponse:
        """Creates an account with a username and a password. What happens depends on the token that you send:

        - No token: the server creates a new player.
        - A guest's token: the guest becomes the account, and keeps their id, matches and token. The same goes for a
          player who signed in with Apple or Google and has neither a username nor a password.
        - Any other player's token: the server creates a second account, and returns a new token for it.

        If the answer is lost, you can safely repeat a call that you made with a guest's token.

        Errors: 409 `username_taken` or `email_taken`; 400 `invalid` for a weak password or a name that is not allowed.
        """
        body = self.read_body(bodies.Registration)
        device_name = body.pop("device_name", "")
        return self.kept_session(signin.register(self.visitor, language=languages.active(), **body), device_name, 201)


class LoginView(SignInView):
    authentication_classes = IGNORING_TOKENS
    open_to_the_banned = ("POST",)
    lane = lanes.PASSWORDS

    @operation(
        "logIn",
        "Sign in on this device",
        tag=TAG,
        body=bodies.PasswordSignIn,
        answers=shapes.Session,
        examples={
            "By username": {"login": "ana", "password": "correct horse battery", "device_name": "iPad"},
            "By email address": {"login": "ana@example.org", "password": "correct horse battery"},
        },
    )
    def post(self, request: Request) -> HttpResponse:
        """Signs in with a password, and returns a new token for this device. If the player was a guest on this device,
        keep the guest's token: `POST /me/merge` needs it to move the guest's matches to the account.

        Errors: 401 `bad_credentials` if the login or the password is wrong.
        """
        body = self.read_body(bodies.PasswordSignIn)
        return self.session(signin.log_in(body["login"], body["password"]), body.get("device_name", ""))


class OpenIdView(SignInView):
    lane = lanes.ISSUERS

    @operation(
        "logInWithOpenId",
        "Sign in with Apple, Google or another OpenID provider",
        tag=TAG,
        body=bodies.OpenIdSignIn,
        answers=shapes.Session,
        errors=[409],
        examples={"With Apple": {"provider": "apple", "id_token": "ID_TOKEN", "name": "Ana"}},
    )
    def post(self, request: Request) -> HttpResponse:
        """Signs in with an ID token from Apple, Google or another provider. An identity is the player's account at that
        provider.

        - If the identity is already linked to a player, the call signs in as that player.
        - If the identity is new and you send a bearer token, the server links the identity to the caller. A guest
          becomes a registered player, and keeps their id, matches and token.
        - If the identity is new and you send no bearer token, the server creates an account.

        Errors:

        - 400 `invalid` naming `password`: the caller has a password, which linking requires. Ask the player for it, and
          send the same ID token again with `password`.
        - 401 `bad_credentials`: the ID token is wrong, has expired or has been used.
        - 409 `identity_taken`: the caller is a registered player, and the identity belongs to another account.
        """
        body = self.read_body(bodies.OpenIdSignIn)
        device_name = body.pop("device_name", "")
        identity = signin.with_openid(self.visitor, language=languages.active(), **body)
        return self.kept_session(identity.player, device_name, identity=identity)


class LogoutView(PlayerView):
    open_to_the_banned = ("POST",)

    @operation("logOut", "Sign out on this device", tag=TAG, status=204)
    def post(self, request: Request) -> HttpResponse:
        """Signs this device out. Its token stops working, its sockets close and its pushes stop. A guest usually has no
        other way to sign in, so warn a guest first.
        """
        devices.revoke(Device.objects.filter(id=self.signed_in_without_body().device))
        return answer(status=204)


class ConfirmEmailView(PublicView):
    @operation(
        "confirmEmail",
        "Confirm an email address",
        tag=TAG,
        body=bodies.MailToken,
        status=204,
        errors=[409],
        examples={"From the link": {"token": "EMAIL_TOKEN"}},
    )
    def post(self, request: Request) -> HttpResponse:
        """Confirms the email address that a confirmation link was sent to. Call it if your app opens the link itself.
        The link works for three days, and the player need not be signed in.

        Errors: 400 `invalid` if `token` is wrong, has expired or has been used; 409 `email_taken` if another player has
        confirmed the address first.
        """
        email_addresses.confirm(**self.read_body(bodies.MailToken))
        return answer(status=204)


class RequestResetView(PublicView):
    authentication_classes = IGNORING_TOKENS

    @operation(
        "requestPasswordReset",
        "Email a password reset link",
        tag=TAG,
        body=bodies.ResetRequest,
        status=202,
        errors=[409],
        examples={"Forgotten password": {"email": "ana@example.org"}},
    )
    def post(self, request: Request) -> HttpResponse:
        """Sends a password reset link, which works for an hour. Only a confirmed email address gets the link. The
        answer is 202 for any address, so that nobody can find out who has an account.

        Errors: 409 `mail_off` if the server sends no email.
        """
        mailer.send_reset(**self.read_body(bodies.ResetRequest))
        return answer(status=202)


class ResetView(PublicView):
    authentication_classes = IGNORING_TOKENS
    lane = lanes.PASSWORDS

    @operation(
        "resetPassword",
        "Set a new password",
        tag=TAG,
        body=bodies.PasswordReset,
        status=204,
        examples={"From the link": {"token": "EMAIL_TOKEN", "password": "seven tiles left open"}},
    )
    def post(self, request: Request) -> HttpResponse:
        """Sets a new password with the token from a reset link, and signs out all of the player's devices. Sign in
        afterwards with `POST /auth/login`.

        Errors: 400 `invalid` if `token` is wrong, has expired or has been used, or if `password` is too weak. After a
        weak password, the token still works.
        """
        passwords.reset(**self.read_body(bodies.PasswordReset))
        return answer(status=204)


class RecoverView(PublicView):
    authentication_classes = IGNORING_TOKENS
    open_to_the_banned = ("POST",)
    lane = lanes.PASSWORDS

    @operation(
        "recoverAccount",
        "Sign in with a link from support",
        tag=TAG,
        body=bodies.Recovery,
        answers=shapes.Session,
        examples={
            "Sign in": {"token": "RECOVERY_TOKEN", "device_name": "New phone"},
            "With a new password": {"token": "RECOVERY_TOKEN", "password": "seven tiles left open"},
        },
    )
    def post(self, request: Request) -> HttpResponse:
        """Support can give a player who is locked out a recovery link, `/account/recover?token=…`. This call takes the
        link's token, signs this device in to that account, and signs out all of the player's other devices. The token
        works once, for a day.

        Errors: 400 `invalid` if `token` is wrong, has expired or has been used, or if `password` is too weak or is sent
        for a guest who has none. After a refused password, the token still works.
        """
        return _signed_in(*recovery.recover(**self.read_body(bodies.Recovery)), 200)
