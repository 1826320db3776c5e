"""Recovery links, by which support lets a player back into an account that they have no other way into."""

from django.db import transaction
from django.utils.translation import gettext_noop

from accounts import signals
from accounts.models import Player
from accounts.services.auth import devices, links, passwords
from accounts.services.mail import mailer
from common import limits
from common.errors import Invalid


@transaction.atomic
def make_link(player: Player) -> str:
    """For a locked player. Any earlier link stops working."""
    cancel_link(player)
    mailer.warn(player, "recovery")
    return links.issue(player, "recover")


def cancel_link(player: Player) -> None:
    player.mail_tokens.filter(purpose="recover").delete()


def recover(token: str, password: str | None = None, device_name: str = "") -> tuple[Player, devices.Session]:
    limits.SIGN_INS.hit()
    # The slow hash comes first, so that no lock waits for it and a weak password does not use the token up.
    owner = links.owner_of(token, "recover")
    if password is not None:
        if owner.is_guest and not owner.has_usable_password():
            raise Invalid({"password": [gettext_noop("This is a guest's account, which needs no password.")]})
        passwords.set_password(owner, password)
    with transaction.atomic():
        if (player := links.use_up(token, "recover")).is_staff:
            raise links.BadToken
        if password is not None:
            player.password = owner.password
        session = devices.open_session(player, device_name)
        passwords.replace(player, keeping=session.device)
        signals.recovered.send(Player, player=str(player.id))
    return player, session
