"""The mails that we send, and the one-time tokens in their links. They hold no text that a user wrote."""

from datetime import timedelta
from functools import partial

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext_noop

from accounts.models import Letter, MailToken, Player
from accounts.services import smtp
from accounts.services.tokens import hash_token, new_token
from common import limits, times
from common.courier import Courier, Sending
from common.errors import Invalid
from common.text import fold

LIFETIMES = {"confirm": timedelta(days=3), "reset": timedelta(hours=1)}


class BadToken(Invalid):
    def __init__(self) -> None:
        super().__init__(
            {"token": [gettext_noop("This link is wrong, has expired or has been used. Ask for another.")]}
        )


def send_confirmation(player: Player) -> None:
    _post("confirm", player.email, player)


def send_reset(email: str) -> None:
    _post("reset", email)


def holder_of(token: str, purpose: str) -> Player:
    """A token is good only while its player still has the address that it was sent to."""
    live = MailToken.objects.filter(token_hash=hash_token(token), purpose=purpose, expires_at__gt=times.now())
    for found in live.select_related("player"):
        if found.player.email_key == found.email_key:
            return found.player
    raise BadToken


def use_up(token: str, purpose: str) -> Player:
    """Return the holder, locked for the caller's transaction. Their other tokens for the purpose go too."""
    Player.objects.select_for_update(no_key=True).filter(id=holder_of(token, purpose).id).first()
    player = holder_of(token, purpose)
    player.mail_tokens.filter(purpose=purpose).delete()
    return player


def _post(purpose: str, email: str, player: Player | None = None) -> None:
    limits.MAILS_ASKED.hit()
    limits.MAILS_RECEIVED.hit(f"{purpose}:{fold(email)}")
    now = times.now()
    Letter.objects.create(purpose=purpose, email_key=fold(email), player=player, created_at=now, due_at=now)


def _prepare(letter: Letter) -> Sending | None:
    addressed = Player.objects.filter(email_key=letter.email_key, email_confirmed=letter.purpose == "reset")
    if (player := (addressed.filter(id=letter.player_id) if letter.player_id else addressed).first()) is None:
        return None
    token = new_token()
    player.mail_tokens.create(
        token_hash=hash_token(token),
        purpose=letter.purpose,
        email_key=letter.email_key,
        expires_at=times.now() + LIFETIMES[letter.purpose],
    )
    with translation.override(player.language):
        link = f"{settings.PUBLIC_URL}{reverse(letter.purpose)}?token={token}"
        subject, _, body = render_to_string(f"accounts/{letter.purpose}.txt", {"link": link}).partition("\n\n")
    return partial(smtp.send, EmailMessage(subject.strip(), body, to=[player.email]))


courier = Courier(Letter, _prepare)
