"""A player's address. Anyone may claim one; only confirming makes it theirs alone."""

from django.db import IntegrityError, transaction

from accounts.errors import EmailTaken
from accounts.models import Player
from accounts.services import changes
from accounts.services.auth import links
from accounts.services.mail import mailer
from common.text.folding import fold


def claim(player: Player, email: str) -> None:
    """Give a locked, saved player this address, or none. Claiming an unconfirmed one again sends another mail.

    A confirmed address goes on serving until the new one is confirmed, so a mistyped one costs nothing.
    """
    is_confirmed = player.email_confirmed and fold(email) == player.email_key
    if fold(email) != fold(player.latest_email):
        player.mail_tokens.filter(purpose="confirm").delete()
        if not is_confirmed:
            if email and Player.objects.filter(email_key=fold(email), email_confirmed=True).exists():
                raise EmailTaken
            mailer.warn(player, "changed")
    if player.email_confirmed and email and not is_confirmed:
        player.new_email = email
    else:
        player.email, player.email_confirmed, player.new_email = email, is_confirmed, ""
    player.save()
    if player.unconfirmed_email:
        mailer.send_confirmation(player)


def confirm(token: str) -> None:
    try:
        with transaction.atomic():
            player = links.use_up(token, "confirm")
            player.email, player.email_confirmed, player.new_email = player.latest_email, True, ""
            player.save()
            player.mail_tokens.filter(purpose="reset").delete()
            changes.note("me", [player.id])
    except IntegrityError as error:
        raise EmailTaken from error
