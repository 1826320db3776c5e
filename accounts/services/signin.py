"""Become a player, or show that you are one."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction
from django.utils.translation import gettext, gettext_noop

from accounts.errors import BadCredentials, IdentityTaken, UsernameTaken
from accounts.models import Identity, Player, UsedIdToken
from accounts.services import devices, emails, names, openid
from accounts.services.devices import Caller
from accounts.services.passwords import WrongPassword, is_current, require_password, set_password
from accounts.services.profile import player_of
from common import limits
from common.errors import RateLimited
from common.text import fold


def plain_name(is_guest: bool) -> str:
    pattern = gettext("Guest %(number)s") if is_guest else gettext("Player %(number)s")
    return pattern % {"number": 1000 + secrets.randbelow(9000)}


def new_player(name: str | None = None, language: str = "en") -> Player:
    """An unsaved guest."""
    return Player(name=name or plain_name(is_guest=True), language=language, password=make_password(None))


def create_guest(name: str | None = None, language: str = "en") -> Player:
    limits.SIGN_UPS.hit()
    names.check({"name": name})
    player = new_player(name, language)
    player.save()
    return player


def register(
    caller: Caller | None, username: str, password: str, email: str = "", name: str | None = None, language: str = "en"
) -> Player:
    """Make an account. A guest who calls becomes it, and keeps their id."""
    limits.SIGN_UPS.hit()
    names.check({"username": username, "name": name})
    account = Player(username=username, email=email)
    set_password(account, password)
    checked = player_of(caller) if caller else None
    if checked and checked.is_guest:
        # A guest who has set a password keeps it: a token alone must not be enough to replace one.
        require_password(checked, password)
    try:
        with transaction.atomic():
            player = player_of(caller, lock=True) if caller else None
            if player is None or not player.is_guest:
                player = new_player(username, language)
            elif checked and player.password != checked.password:
                raise WrongPassword
            player.username, player.password, player.is_guest = username, account.password, False
            player.name = name or player.name
            player.save()
            if email:
                # Strangers may have used up the address's mails. That must not keep its owner from an account.
                with suppress(RateLimited):
                    emails.claim(player, email)
    except IntegrityError as error:
        raise UsernameTaken from error
    return player


@contextmanager
def guessing(login: str) -> Iterator[None]:
    """Count a try at a password before it is checked, so that tries in parallel count too.

    Success takes back the tries at this login from this address, and no others.
    """
    key = fold(login)
    limits.SIGN_INS.hit()
    limits.WRONG_PASSWORDS.hit(share=key)
    limits.GUESSES_AT_A_LOGIN.hit(key)
    yield
    limits.WRONG_PASSWORDS.take_back(share=key)
    limits.GUESSES_AT_A_LOGIN.take_back(key)


def log_in(login: str, password: str) -> Player:
    key = fold(login)
    named = {"email_key": key, "email_confirmed": True} if "@" in key else {"username_key": key}
    with guessing(login):
        player = Player.objects.filter(**named).first()
        if player is None or not player.has_usable_password():
            # This takes as long as a wrong password, so the time tells nothing.
            make_password(password)
        elif player.check_password(password) and is_current(player):
            return player
        raise BadCredentials


@transaction.atomic
def token_for(player: Player, device_name: str = "") -> str:
    """Finish `log_in`. A reset either comes first and refuses this token, or comes after and revokes it."""
    if not is_current(player, lock=True):
        raise BadCredentials
    return devices.issue_token(player, device_name)


def with_openid(
    caller: Caller | None,
    provider: str,
    id_token: str,
    nonce: str | None = None,
    name: str | None = None,
    language: str = "en",
) -> Player:
    limits.SIGN_INS.hit()
    names.check({"name": name})
    proof = openid.verify(provider, id_token, nonce)
    try:
        return _owner_of(proof, caller, name, language)
    except IntegrityError:
        # Another sign-in made the identity at the same moment, so it is known now.
        return _owner_of(proof, caller, name, language)


@transaction.atomic
def _owner_of(proof: openid.Proof, caller: Caller | None, name: str | None, language: str) -> Player:
    if proof.token_hash:
        _, is_new = UsedIdToken.objects.get_or_create(token_hash=proof.token_hash, expires_at=proof.expires_at)
        if not is_new:
            raise BadCredentials(gettext_noop("This ID token has been used. Get a new one."))
    player = player_of(caller, lock=True) if caller else None
    if known := Identity.objects.filter(issuer=proof.issuer, subject=proof.subject).first():
        if player and not player.is_guest and player.id != known.player_id:
            raise IdentityTaken
        return known.player
    # The token's own name and email are left out: the player has not chosen to show them here.
    player = player or new_player(plain_name(is_guest=False), language)
    if player.is_guest:
        player.name, player.is_guest = name or player.name, False
        player.save()
    player.identities.create(issuer=proof.issuer, subject=proof.subject)
    return player
