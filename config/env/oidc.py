"""The OpenID issuers."""

from typing import Any
from urllib.parse import SplitResult

from config.env.keys import apple_key
from config.env.urls import address, split
from config.env.values import WrongSetting, from_json

# An issuer is compared as text. Some end in a slash, and these are known not to.
_WITHOUT_SLASH = ("https://accounts.google.com", "https://appleid.apple.com")


def oidc_providers() -> dict[str, Any]:
    name = "STB_OIDC_PROVIDERS"
    try:
        return {key: _provider(name, **provider) for key, provider in from_json(name).items()}
    except (ValueError, TypeError, AttributeError):
        example = '{"google": {"issuer": "https://accounts.google.com", "audiences": ["CLIENT_ID"]}}'
        raise WrongSetting(name, f"must be JSON such as {example}") from None


def _provider(
    name: str, /, issuer: str, audiences: list[str], jwks_uri: str | None = None, revoke: Any = None
) -> dict[str, Any]:
    parts = _web_address(name, issuer := issuer.strip())
    if parts.query or parts.fragment or parts.path.endswith("/.well-known/openid-configuration"):
        raise ValueError
    if not isinstance(audiences, list) or not audiences or not all(map(str.strip, audiences)):
        raise ValueError
    if issuer.rstrip("/") in _WITHOUT_SLASH:
        issuer = issuer.rstrip("/")
    provider: dict[str, Any] = {"issuer": issuer, "audiences": [audience.strip() for audience in audiences]}
    if jwks_uri is not None:
        provider["jwks_uri"] = _web_address(name, jwks_uri.strip()).geturl()
    if revoke is not None:
        if not isinstance(revoke, dict) or revoke.keys() != {"team_id", "key_id", "key_file"}:
            raise WrongSetting(name, 'must give "revoke" a team_id, a key_id and a key_file')
        provider["revoke"] = apple_key(name, **revoke)
    return provider


def _web_address(name: str, value: str) -> SplitResult:
    try:
        address(name, parts := split(name, value, ("https", "http")))
    except WrongSetting:
        raise ValueError from None
    return parts
