"""The calls that a mail leads to."""

from django.http import HttpResponse
from rest_framework.permissions import AllowAny
from rest_framework.request import Request

from accounts.api import shapes
from accounts.api.base import IGNORING_TOKENS, PlayerView
from accounts.services.auth import passwords
from accounts.services.mail import email_addresses, mailer
from common.api.schema import operation
from common.api.views import answer
from common.runtime import lanes

TAG = "accounts"


class ConfirmEmailView(PlayerView):
    permission_classes = [AllowAny]

    @operation("confirmEmail", "Confirm an address", tag=TAG, body=shapes.MailToken, status=204, errors=[409])
    def post(self, request: Request) -> HttpResponse:
        email_addresses.confirm(**self.read_body(shapes.MailToken))
        return answer(status=204)


class RequestResetView(PlayerView):
    permission_classes = [AllowAny]
    authentication_classes = IGNORING_TOKENS

    @operation("requestPasswordReset", "Mail a reset link", tag=TAG, body=shapes.ResetRequest, status=202)
    def post(self, request: Request) -> HttpResponse:
        """The answer is the same whether or not the address is known. Only a confirmed one gets mail."""
        mailer.send_reset(**self.read_body(shapes.ResetRequest))
        return answer(status=202)


class ResetView(PlayerView):
    permission_classes = [AllowAny]
    authentication_classes = IGNORING_TOKENS
    lane = lanes.PASSWORDS

    @operation("resetPassword", "Set a new password", tag=TAG, body=shapes.PasswordReset, status=204)
    def post(self, request: Request) -> HttpResponse:
        """A token works once. Every device is signed out."""
        passwords.reset(**self.read_body(shapes.PasswordReset))
        return answer(status=204)
