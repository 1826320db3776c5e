"""Set, check, change and reset passwords.

A hash is slow, so it is made and checked outside any lock, and the password may be replaced meanwhile. Whatever a
password allows is therefore written under the player's lock, and only if `is_current` still holds there.
"""

from copy import copy

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext_noop

from accounts.models import Player
from accounts.services import changes
from accounts.services.auth import devices, links, revocation
from common import limits
from common.errors import Invalid
from common.text.folding import password_forms


class WrongPassword(Invalid):
    def __init__(self, field: str = "password") -> None:
        super().__init__({field: [gettext_noop("This password is wrong.")]})


def is_current(player: Player, lock: bool = False) -> bool:
    """Whether the account is still there, with the password that it had when `player` was read."""
    players = Player.objects.select_for_update(no_key=True) if lock else Player.objects.all()
    return players.filter(id=player.id, password=player.password).first() is not None


def set_password(player: Player, password: str) -> None:
    """Validate and hash. The caller saves."""
    try:
        validate_password(password_forms(password)[0], player)
    except ValidationError as error:
        raise Invalid({"password": error.messages}) from error
    player.set_password(password)


def require_password(player: Player, given: str | None, field: str = "password") -> None:
    """Refuse a sensitive change without the account's password, if it has one."""
    if not player.has_usable_password():
        return
    if given is None:
        raise Invalid({field: [gettext_noop("Give your password to do this.")]})
    limits.PASSWORD_CHECKS.hit(str(player.id))
    if not (player.check_password(given) and is_current(player)):
        raise WrongPassword(field)
    limits.PASSWORD_CHECKS.clear(str(player.id))


def change(player: Player, device: str, password: str, current: str | None = None) -> None:
    """Every device but the one that asks is signed out."""
    require_password(player, current, "current")
    checked = copy(player)
    set_password(player, password)
    with transaction.atomic():
        if not is_current(checked, lock=True):
            raise WrongPassword("current")
        devices.require_signed_in(device)
        store(player, keeping=device)
        if not checked.has_usable_password():
            changes.note("me", [player.id])


def reset(token: str, password: str) -> None:
    # The slow hash comes first, so that no lock waits for it and a weak password does not use the token up.
    player = links.owner_of(token, "reset")
    set_password(player, password)
    with transaction.atomic():
        links.use_up(token, "reset")
        replace(player)


@transaction.atomic
def replace(player: Player, keeping: str | None = None) -> None:
    """Save the password that has been set, for an owner who did not know the old one.

    Whoever once held their phone is left with no way in.
    """
    locked = Player.objects.select_for_update(no_key=True).get(id=player.id)
    locked.new_email = ""
    locked.save()
    store(player, keeping)
    player.mail_tokens.filter(purpose="confirm").delete()
    revocation.remove(player.identities.filter(is_unproven=True))


@transaction.atomic
def store(player: Player, keeping: str | None = None) -> None:
    """Save the password that has been set, and end every way in that came before it."""
    Player.objects.filter(id=player.id).update(password=player.password)
    player.mail_tokens.filter(purpose__in=["reset", "recover"]).delete()
    devices.revoke(player.devices.exclude(id__in=[keeping] if keeping else []))
