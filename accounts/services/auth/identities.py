"""Link and unlink a player's accounts at OpenID issuers."""

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_noop

from accounts.errors import BadCredentials, LastWayIn
from accounts.models import Device, Identity, Player
from accounts.services import changes
from accounts.services.auth import devices, openid, revocation
from accounts.services.auth.devices import Caller
from accounts.services.auth.passwords import WrongPassword, is_current, require_password
from accounts.services.mail import mailer
from accounts.services.profile import player_of
from common import limits, times
from common.errors import Invalid, NotFound


def link(player: Player, provider: str, proof: openid.Proof) -> Identity:
    """For a locked player, who has given their password if they have one."""
    identity = player.identities.create(
        issuer=proof.issuer,
        subject=proof.subject,
        provider=provider,
        linked_at=times.now(),
        had_password=player.has_usable_password(),
    )
    mailer.warn(player, "linked")
    return identity


def unlink(caller: Caller, provider: str, id_token: str | None = None, password: str | None = None) -> None:
    """Unlink an identity, and sign out the other devices that signed in with it.

    A token alone is not enough, or whoever borrowed the phone could lock its owner out.
    """
    checked = player_of(caller)
    if not _at(provider, checked):
        raise NotFound
    try:
        if id_token:
            limits.SIGN_INS.hit()
            proof = openid.verify(provider, id_token, None)
        else:
            proof = None
            _check_password(checked, password)
        with transaction.atomic():
            player = player_of(caller, lock=True)
            if proof is None and not is_current(checked):
                raise WrongPassword
            chosen = _proven_by(proof, provider, player) if proof else _newer_than_password(provider, player)
            if not _has_another_way_in(player, chosen):
                raise LastWayIn
            for identity in chosen:
                devices.revoke(_signed_in_with(identity).exclude(id=caller.device))
            revocation.remove(player.identities.filter(id__in=[identity.id for identity in chosen]))
            changes.note("me", [player.id])
    except BadCredentials as refusal:
        raise Invalid({"id_token": [refusal.detail]}) from refusal


def _signed_in_with(identity: Identity) -> QuerySet[Device]:
    """A device from an earlier release may have, unless it is older than a link to an account with a password."""
    may_have = Q(signed_in_with=None)
    if identity.had_password and identity.linked_at:
        may_have &= Q(created_at__gte=identity.linked_at)
    return Device.objects.filter(Q(signed_in_with=identity.id) | may_have, player_id=identity.player_id)


def _at(provider: str, player: Player) -> list[Identity]:
    """Two providers may share an issuer, and one may have left the settings."""
    issuer = settings.OIDC_PROVIDERS.get(provider, {}).get("issuer")
    return [each for each in player.identities.all() if each.issuer == issuer or each.provider_name == provider]


def _check_password(player: Player, password: str | None) -> None:
    if password is None or not player.has_usable_password():
        raise Invalid({"id_token": [gettext_noop("Sign in at the provider again, and give its ID token.")]})
    require_password(player, password)


def _proven_by(proof: openid.Proof, provider: str, player: Player) -> list[Identity]:
    openid.use_up(proof)
    if chosen := [each for each in _at(provider, player) if each.subject == proof.subject]:
        return chosen
    raise Invalid({"id_token": [gettext_noop("This ID token is for an identity that is not linked to you.")]})


def _newer_than_password(provider: str, player: Player) -> list[Identity]:
    if chosen := [each for each in _at(provider, player) if each.had_password]:
        return chosen
    message = gettext_noop("The password was set after this was linked. Give an ID token from the provider.")
    raise Invalid({"password": [message]})


def _has_another_way_in(player: Player, going: list[Identity]) -> bool:
    issuers = {provider["issuer"] for provider in settings.OIDC_PROVIDERS.values()}
    if any(each not in going and each.issuer in issuers for each in player.identities.all()):
        return True
    return player.has_usable_password() and bool(player.username or player.confirmed_email)
