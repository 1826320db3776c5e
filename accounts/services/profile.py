"""A player's own details."""

from django.db import transaction

from accounts.models import Player
from accounts.services import devices, emails, names
from accounts.services.devices import Caller
from accounts.services.passwords import WrongPassword, require_password
from common.errors import Unauthenticated


def player_of(caller: Caller, lock: bool = False) -> Player:
    """With the lock, which a reset takes too, the caller is also known to be still signed in."""
    players = Player.objects.select_for_update(no_key=True) if lock else Player.objects.all()
    if (player := players.filter(id=caller.player).first()) is None:
        raise Unauthenticated
    if lock:
        devices.require_signed_in(caller.device)
    return player


def update(
    caller: Caller,
    name: str | None = None,
    email: str | None = None,
    language: str | None = None,
    password: str | None = None,
) -> Player:
    names.check({"name": name})
    checked = player_of(caller)
    if password is not None:
        require_password(checked, password)
    with transaction.atomic():
        player = player_of(caller, lock=True)
        if password is not None and player.password != checked.password:
            raise WrongPassword
        if password is None and email not in (None, player.email):
            require_password(player, None)
        player.name, player.language = name or player.name, language or player.language
        player.save()
        if email is not None:
            emails.claim(player, email)
    return player
