"""The authenticator apps that staff sign in with when STB_ADMIN_OTP is on."""

from django.db import transaction
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_noop
from django_otp.plugins.otp_totp.models import TOTPDevice

from accounts.models import Player
from accounts.services.auth import links, passwords
from common.errors import Invalid


def remove(player: Player) -> None:
    TOTPDevice.objects.filter(user=player).delete()
    player.mail_tokens.filter(purpose="enroll").delete()


@transaction.atomic
def make_link(player: Player) -> str:
    """The old authenticator stops working, and with it every admin session that it opened."""
    remove(player)
    return links.issue(player, "enroll")


def draft(player: Player, token: str) -> TOTPDevice:
    """A link's unsaved authenticator. It is the same each time, so that reloading its page keeps the secret."""
    key = salted_hmac("authenticator", f"{token} {player.password}").hexdigest()
    return TOTPDevice(user=player, name="authenticator", key=key)


@transaction.atomic
def enroll(token: str, device: TOTPDevice, code: str) -> None:
    """Keep a draft, once a code shows that the app has its secret."""
    links.use_up(token, "enroll")
    if not passwords.is_current(device.user):
        raise passwords.WrongPassword
    remove(device.user)
    device.save()
    if not device.verify_token(code.replace(" ", "")):
        raise Invalid({"code": [gettext_noop("This code is wrong. Type the one that the app shows now.")]})
