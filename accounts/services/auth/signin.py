"""Become a player, or show that you are one."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.db import IntegrityError, transaction
from django.utils.translation import gettext, gettext_noop

from accounts import signals
from accounts.errors import BadCredentials, IdentityTaken, UsernameTaken
from accounts.models import Identity, Player
from accounts.services import changes
from accounts.services.auth import devices, identities, openid, revocation
from accounts.services.auth.devices import Caller
from accounts.services.auth.passwords import WrongPassword, is_current, require_password, set_password
from accounts.services.auth.tokens import new_token
from accounts.services.mail import email_addresses
from accounts.services.names import name_checks, removed_names, usernames
from accounts.services.profile import player_of
from common import context, limits
from common.db import sql
from common.errors import RateLimited
from common.text import lookalikes
from common.text.folding import fold, password_forms

_UNCONFIRMED = gettext_noop(
    "The address or the password is wrong, or the address was never confirmed. Your username works in any case."
)


def plain_name(is_guest: bool) -> str:
    pattern = gettext("Guest %(number)s") if is_guest else gettext("Player %(number)s")
    return pattern % {"number": 1000 + secrets.randbelow(9000)}


def new_player(name: str | None = None, language: str = "en") -> Player:
    """An unsaved guest."""
    # `make_password(None)` would ask the kernel for each of 40 characters.
    no_password = UNUSABLE_PASSWORD_PREFIX + new_token()
    return Player(name=name or plain_name(is_guest=True), language=language, password=no_password)


def create_guest(
    name: str | None = None, language: str = "en", device_name: str = ""
) -> tuple[Player, devices.Session]:
    limits.SIGN_UPS.hit()
    name_checks.check({"name": name})
    player = new_player(name, language)
    player.chose_name = bool(name)
    player.prepare_to_save()
    with sql.transaction():
        sql.save_new(player)
        signals.created.send(Player, player=str(player.id))
        return player, devices.add(player, device_name)


def register(
    caller: Caller | None, username: str, password: str, email: str = "", name: str | None = None, language: str = "en"
) -> Player:
    """Give the caller a username and a password, or make a new account if they cannot take them."""
    limits.SIGN_UPS.hit()
    checked = player_of(caller) if caller else None
    if checked and _is_repeat(checked, username, password, email, name):
        return checked
    name_checks.check_changes(checked if checked and _can_register(checked) else None, username=username, name=name)
    account = Player(username=username, email=email)
    set_password(account, password)
    if checked and checked.is_guest:
        # A guest who has set a password keeps it: a token alone must not be enough to replace one.
        require_password(checked, password)
    try:
        with transaction.atomic():
            player = player_of(caller, lock=True) if caller else None
            if player is None or not _can_register(player):
                player = new_player(username, language)
            elif checked and player.password != checked.password:
                raise WrongPassword
            removed_names.check(player, {"name": name, "username": username})
            with changes.watching(player):
                usernames.claim(player, username)
                player.password = account.password
                player.name = name or (player.name if player.chose_name else username)
                player.save_as_member()
                if email:
                    # Strangers may have used up the address's mails. That must not keep its owner from an account.
                    with suppress(RateLimited):
                        email_addresses.claim(player, email)
    except (IntegrityError, UsernameTaken) as error:
        # The first try may have been under way still.
        made = player_of(caller) if caller and checked and _can_register(checked) else None
        if made and _is_repeat(made, username, password, email, name):
            return made
        raise UsernameTaken from error
    return player


def _can_register(player: Player) -> bool:
    """A guest can, and so can someone who has only ever signed in by an issuer."""
    return player.is_guest or not (player.username or player.has_usable_password())


def _is_repeat(player: Player, username: str, password: str, email: str, name: str | None) -> bool:
    """Whether this very registration has made the caller's account, and only its answer was lost."""
    if player.username_key != fold(username) or not player.has_usable_password():
        return False
    if (email and fold(email) != fold(player.latest_email)) or (name and name != player.name):
        return False
    try:
        require_password(player, password)
    except WrongPassword:
        return False
    return True


@contextmanager
def guessing(login: str) -> Iterator[None]:
    """Count a try at a password before it is checked, so that tries in parallel count too.

    Every spelling of a login shares one count. Two spellings may be two accounts, so success takes back the tries
    at this spelling from this address, and no others.
    """
    key, typed = lookalikes.spelling(login), fold(login)
    from_here = f"{context.address.get()} {typed}"
    limits.SIGN_INS.hit()
    limits.WRONG_PASSWORDS.hit(share=typed)
    limits.GUESSES_AT_A_LOGIN.hit(key, from_here)
    yield
    limits.WRONG_PASSWORDS.take_back(share=typed)
    limits.GUESSES_AT_A_LOGIN.take_back(key, from_here)


def log_in(login: str, password: str) -> Player:
    with guessing(login):
        player = _known_as(login)
        if player is None or not player.has_usable_password():
            # This takes as long as a wrong password, so the time tells nothing.
            for form in password_forms(password):
                make_password(form)
        elif player.check_password(password) and is_current(player):
            return player
        # The same words for every address, so that they do not tell which are known.
        raise BadCredentials(_UNCONFIRMED if "@" in fold(login) else None)


def _known_as(login: str) -> Player | None:
    if "@" in (key := fold(login)):
        return Player.objects.filter(email_key=key, email_confirmed=True).first()
    return Player.objects.named(login)


@transaction.atomic
def session_for(player: Player, device_name: str = "", identity: Identity | None = None) -> devices.Session:
    """Finish signing in. A reset or an unlinking comes first and refuses this token, or comes after and revokes it."""
    if not is_current(player, lock=True):
        raise BadCredentials
    if identity and not player.identities.filter(id=identity.id).exists():
        raise BadCredentials
    return devices.open_session(player, device_name, identity)


def with_openid(
    caller: Caller | None,
    provider: str,
    id_token: str,
    nonce: str | None = None,
    name: str | None = None,
    language: str = "en",
    password: str | None = None,
    authorization_code: str | None = None,
    redirect_uri: str | None = None,
) -> Identity:
    """Find the token's identity, or link it: to the caller, or else to a new player."""
    limits.SIGN_INS.hit()
    proof = openid.verify(provider, id_token, nonce)
    checked = player_of(caller) if caller and password is not None else None
    if checked:
        require_password(checked, password)
    find_or_link = partial(_find_or_link, provider, proof, caller, checked, name, language)
    try:
        identity = find_or_link()
    except IntegrityError:
        # Another sign-in made the identity at the same moment, so it is known now.
        identity = find_or_link()
    if authorization_code and (token := revocation.exchange(proof, authorization_code, redirect_uri)):
        revocation.keep(proof, token)
    return identity


@transaction.atomic
def _find_or_link(
    provider: str, proof: openid.Proof, caller: Caller | None, checked: Player | None, name: str | None, language: str
) -> Identity:
    """`checked` is the caller as they were when they gave their password, if they did."""
    openid.use_up(proof)
    player = player_of(caller, lock=True) if caller else None
    if checked and not is_current(checked):
        raise WrongPassword
    found = Identity.objects.filter(issuer=proof.issuer, subject=proof.subject)
    # In one query: a reset changes both the identity and its player.
    if known := found.select_related("player").first():
        if player and not player.is_guest and player.id != known.player_id:
            raise IdentityTaken
        if checked and checked.id == known.player_id:
            found.update(is_unproven=False)
        return known
    if player and not checked:
        require_password(player, None)
    # The token's own name and email are left out: the player has not chosen to show them here.
    player = player or new_player(plain_name(is_guest=False), language)
    with changes.watching(player):
        if was_guest := player.is_guest:
            # Only here, where it is used: an app sends the issuer's name at every sign-in.
            name_checks.check_changes(player, name=name)
            if name and not removed_names.holds(name, player.removed_names):
                player.name, player.chose_name = name, True
            player.save_as_member()
        identity = identities.link(player, provider, proof)
    if caller and was_guest:
        # A guest keeps their token, but this is how their device has signed in to an account.
        player.devices.filter(id=caller.device).update(signed_in_with=identity.id)
    return identity
