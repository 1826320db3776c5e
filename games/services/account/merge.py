"""Merge a guest into an account.

One transaction settles it: it writes a `Merge` row and erases the guest, who can then neither register nor go to
a second account. `handover` then moves the matches. The row lets a repeated call, or a chore, carry on with that.
"""

from django.db import transaction

from accounts import data_registry, store
from accounts.models import Player
from accounts.services import erasure, profile
from accounts.services.auth import passwords
from accounts.services.auth.devices import Caller
from accounts.services.auth.tokens import hash_token
from accounts.services.social import friends
from common import limits, times
from common.errors import Invalid, gettext_noop
from games import models
from games.services.account import handover


class NotAGuest(Invalid):
    def __init__(self) -> None:
        super().__init__({"token": [gettext_noop("This is not the token of another guest who can be merged.")]})


def merge(caller: Caller, token: str, password: str | None = None) -> int:
    """Return how many matches have been handed over, by this call and any like it."""
    limits.MERGES.hit(caller.player)
    mine = models.Merge.objects.filter(token_hash=hash_token(token), player_id=caller.player)
    try:
        _begin(caller, hash_token(token), password)
    except Invalid:
        # Asked only now, so that the same call cannot end the token between a look and the try.
        if not mine.exists():
            raise
    for begun in mine.all():
        handover.carry_on(begun)
    # The row is gone if the caller has been erased meanwhile.
    profile.player_of(caller)
    return sum(mine.values_list("matches", flat=True))


def _begin(caller: Caller, token_hash: str, password: str | None) -> None:
    checked = _guest_with(token_hash, caller)
    passwords.require_password(checked, password)
    handover.rehearse(str(checked.id), caller.player)
    with transaction.atomic():
        friends.lock(str(checked.id), caller.player)
        player, guest = profile.player_of(caller, lock=True), _guest_with(token_hash, caller)
        if guest.password != checked.password:
            raise passwords.WrongPassword
        models.Merge.objects.create(guest_id=guest.id, player_id=player.id, token_hash=token_hash, began_at=times.now())
        data_registry.merge(guest, player)
        erasure.erase(str(guest.id))


def _guest_with(token_hash: str, caller: Caller) -> Player:
    owner = store.owner_of(token_hash)
    guest = Player.objects.filter(id=owner.player, is_guest=True).first() if owner else None
    if guest is None or guest.is_banned or str(guest.id) == caller.player:
        raise NotAGuest
    return guest
