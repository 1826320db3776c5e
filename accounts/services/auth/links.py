"""Links that work once. Only a hash of each one's token is stored."""

from datetime import timedelta

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext_noop

from accounts.models import MailToken, Player
from accounts.services.auth.tokens import hash_token, new_token
from common import times
from common.errors import Invalid
from common.text.folding import fold

LIFETIMES = {
    "confirm": timedelta(days=3),
    "reset": timedelta(hours=1),
    "recover": timedelta(days=1),
    "enroll": timedelta(days=1),
}


class BadToken(Invalid):
    def __init__(self) -> None:
        super().__init__(
            {"token": [gettext_noop("This link is wrong, has expired or has been used. Ask for another.")]}
        )


def issue(player: Player, purpose: str) -> str:
    token = new_token()
    player.mail_tokens.create(
        token_hash=hash_token(token),
        purpose=purpose,
        email_key=fold(address_for(player, purpose)),
        expires_at=times.now() + LIFETIMES[purpose],
    )
    return f"{settings.PUBLIC_URL}{reverse(purpose)}?token={token}"


def owner_of(token: str, purpose: str) -> Player:
    """A token is good only while its player still has the address that it was sent to."""
    live = MailToken.objects.filter(token_hash=hash_token(token), purpose=purpose, expires_at__gt=times.now())
    for found in live.select_related("player"):
        if fold(address_for(found.player, purpose)) == found.email_key:
            return found.player
    raise BadToken


def use_up(token: str, purpose: str) -> Player:
    """Return the owner, locked for the caller's transaction. Their other tokens for the purpose go too."""
    Player.objects.select_for_update(no_key=True).filter(id=owner_of(token, purpose).id).first()
    player = owner_of(token, purpose)
    player.mail_tokens.filter(purpose=purpose).delete()
    return player


def address_for(player: Player, purpose: str) -> str:
    """Where the link is mailed, if it is."""
    return {"reset": player.confirmed_email, "confirm": player.unconfirmed_email, "recover": "", "enroll": ""}[purpose]
