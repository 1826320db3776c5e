"""A player's own details."""

from collections.abc import Sequence

from django.db import IntegrityError, transaction
from django.utils.translation import gettext_noop

from accounts import store
from accounts.errors import LastWayIn, UsernameTaken
from accounts.models import Player
from accounts.services import changes
from accounts.services.auth import devices
from accounts.services.auth.devices import Caller
from accounts.services.auth.passwords import WrongPassword, require_password
from accounts.services.mail import email_addresses
from accounts.services.names import name_checks, removed_names, usernames
from common import times
from common.errors import Invalid, Unauthenticated


def player_of(caller: Caller, lock: bool = False) -> Player:
    """With the lock, which a reset takes too, the caller is also known to be still signed in."""
    if (player := store.player(caller.player, lock)) is None:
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
    username: str | None = None,
    accepted_terms: str | None = None,
    muted: Sequence[str] | None = None,
    challenges_from: str | None = None,
    avatar: str | None = None,
) -> Player:
    checked = player_of(caller)
    name_checks.check_changes(checked, name=name, username=username)
    if password is not None:
        require_password(checked, password)
    with transaction.atomic():
        player = player_of(caller, lock=True)
        if password is not None and player.password != checked.password:
            raise WrongPassword
        if password is None and email not in (None, player.latest_email):
            require_password(player, None)
        removed_names.check(player, {"name": name, "username": username})
        with changes.watching(player):
            if name and name != player.name:
                player.name, player.chose_name = name, True
            if accepted_terms not in (None, player.accepted_terms):
                player.accepted_terms, player.accepted_terms_at = accepted_terms, times.now()
            if muted is not None:
                player.muted = sorted(set(muted))
            if avatar is not None:
                player.avatar = avatar or None
            player.language = language or player.language
            player.challenges_from = challenges_from or player.challenges_from
            player.save()
            if username and username != player.username:
                _give_username(player, username)
            if email == "" and _has_only_an_address(player):
                raise LastWayIn
            if email is not None:
                email_addresses.claim(player, email)
    return player


def _has_only_an_address(player: Player) -> bool:
    """As after unlinking the identity that the account was made with."""
    return bool(player.confirmed_email) and not (player.is_guest or player.username or player.identities.exists())


def _give_username(player: Player, username: str) -> None:
    if player.is_guest:
        raise Invalid({"username": [gettext_noop("A guest gets a username by registering.")]})
    if player.username:
        raise Invalid({"username": [gettext_noop("You have a username, and it cannot be changed.")]})
    usernames.claim(player, username)
    try:
        player.save()
    except IntegrityError as error:
        raise UsernameTaken from error
