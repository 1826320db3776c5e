"""Check ID tokens from Apple, Google and other OpenID issuers."""

import hashlib
import logging
import threading
import time
from collections import deque
from datetime import UTC, datetime
from functools import cache
from typing import Any, NamedTuple

import httpx
import jwt
from django.conf import settings
from django.utils.translation import gettext_noop

from accounts.errors import BadCredentials
from accounts.models import UsedIdToken
from accounts.services.auth.tokens import hash_token
from common.errors import Invalid, Unavailable

log = logging.getLogger(__name__)
# Never a shared-secret algorithm, with which a public key could sign.
ALGORITHMS = ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA")
LEEWAY_SECONDS = 30
KEYS_FRESH_SECONDS = 3600
# Old keys still serve for this long while the issuer is down.
KEYS_USABLE_SECONDS = 24 * 3600
# Tokens that name unknown keys must not let a stranger make us flood the issuer.
FETCHES_A_MINUTE = 5
RETRY_SECONDS = 1
TIMEOUT_SECONDS = 4
# What asking an issuer can raise, if it is down or answers nonsense.
FAULTS = (httpx.HTTPError, httpx.InvalidURL, jwt.PyJWTError, ValueError, LookupError, TypeError, AttributeError)
GOOGLE = "https://accounts.google.com"
# A token with none of these could be issued twice with the same bytes, so its reuse cannot be told.
_UNIQUE_CLAIMS = {"jti", "nonce", "c_hash", "at_hash"}


class Proof(NamedTuple):
    issuer: str
    subject: str
    token_hash: str | None
    expires_at: datetime
    client_id: str = ""


_UNSOUND = gettext_noop("The ID token cannot be read, or is not signed by the provider.")
_REASONS: dict[type, str] = {
    jwt.ExpiredSignatureError: gettext_noop("The ID token has expired."),
    jwt.ImmatureSignatureError: gettext_noop("The ID token is not valid yet."),
    jwt.InvalidAudienceError: gettext_noop("The ID token is for another app."),
    jwt.InvalidIssuerError: gettext_noop("The ID token is from another issuer."),
}


def verify(provider: str, id_token: str, nonce: str | None) -> Proof:
    if (config := settings.OIDC_PROVIDERS.get(provider)) is None:
        raise Invalid({"provider": [gettext_noop("This server has no such provider.")]})
    issuer = config["issuer"]
    try:
        header = jwt.get_unverified_header(id_token)
        if header.get("alg") not in ALGORITHMS:
            raise BadCredentials(_UNSOUND)
        claims = jwt.decode(
            id_token,
            _keys_of(issuer, config.get("jwks_uri")).find(header.get("kid")),
            algorithms=ALGORITHMS,
            audience=config["audiences"],
            issuer=[issuer, "accounts.google.com"] if issuer == GOOGLE else [issuer],
            leeway=LEEWAY_SECONDS,
            options={"require": ["iss", "sub", "aud", "exp"]},
        )
        expires_at = datetime.fromtimestamp(int(claims["exp"]) + LEEWAY_SECONDS, UTC)
    except (jwt.PyJWTError, ValueError, OverflowError) as error:
        raise BadCredentials(_REASONS.get(type(error), _UNSOUND)) from error
    if not 0 < len(claims["sub"]) <= 255 or not claims["sub"].isprintable():
        raise BadCredentials(_UNSOUND)
    # Google's iOS library adds a nonce that the app cannot see, so one is checked only when the caller gives it.
    if nonce and claims.get("nonce") not in (nonce, hashlib.sha256(nonce.encode()).hexdigest()):
        raise BadCredentials(gettext_noop("The ID token's nonce is not the one given."))
    # The signature is left out, since one token can carry several valid ones.
    token_hash = hash_token(id_token.rpartition(".")[0]) if _UNIQUE_CLAIMS & claims.keys() else None
    audiences = [claims["aud"]] if isinstance(claims["aud"], str) else claims["aud"]
    client_id = next(audience for audience in audiences if audience in config["audiences"])
    return Proof(issuer, claims["sub"], token_hash, expires_at, client_id)


def use_up(proof: Proof) -> None:
    """In the transaction that relies on it."""
    if proof.token_hash:
        _, is_new = UsedIdToken.objects.get_or_create(token_hash=proof.token_hash, expires_at=proof.expires_at)
        if not is_new:
            raise BadCredentials(gettext_noop("This ID token has been used. Get a new one."))


def discover(issuer: str) -> Any:
    return _get(issuer.rstrip("/") + "/.well-known/openid-configuration")


class Keys:
    """One issuer's signing keys."""

    def __init__(self, issuer: str, jwks_uri: str | None = None) -> None:
        self._issuer, self._jwks_uri = issuer, jwks_uri
        self._keys: list[jwt.PyJWK] = []
        self._fetched_at = self._failed_at = -float("inf")
        self._fetches: deque[float] = deque([self._fetched_at], FETCHES_A_MINUTE)
        self._lock = threading.Lock()

    def find(self, key_id: str | None) -> jwt.PyJWK:
        with self._lock:
            if self._named(key_id) is None or time.monotonic() - self._fetched_at > KEYS_FRESH_SECONDS:
                self._refresh()
            key = self._named(key_id)
            if key and time.monotonic() - self._fetched_at < KEYS_USABLE_SECONDS:
                return key
            if self._failed_at > self._fetched_at:
                raise Unavailable(gettext_noop("The sign-in provider cannot be reached. Try again in a moment."))
            raise BadCredentials(_UNSOUND)

    def _named(self, key_id: str | None) -> jwt.PyJWK | None:
        only_one = key_id is None and len(self._keys) == 1
        return next((key for key in self._keys if only_one or key.key_id == key_id), None)

    def _refresh(self) -> None:
        now = time.monotonic()
        if now - self._failed_at < RETRY_SECONDS or now - self._fetches[0] < 60:
            return
        try:
            keys = jwt.PyJWKSet.from_dict(_get(self._jwks_uri or self._discovered_uri())).keys
        except FAULTS as error:
            log.warning("Cannot fetch the keys of %s: %r", self._issuer, error)
            self._failed_at = time.monotonic()
            return
        self._keys = [key for key in keys if key.public_key_use in (None, "sig")]
        self._fetched_at = time.monotonic()
        self._fetches.append(now)

    def _discovered_uri(self) -> str:
        if (discovery := discover(self._issuer))["issuer"] != self._issuer:
            raise ValueError(f"its discovery document is for {discovery['issuer']!r}")
        return discovery["jwks_uri"]


_keys_of = cache(Keys)


def _get(url: str) -> Any:
    return httpx.get(url, timeout=TIMEOUT_SECONDS, follow_redirects=True).raise_for_status().json()
