"""Read the OpenID issuers."""

import re
from typing import Any

from config.env import WrongSetting, fields, json_object
from config.env.keys import apple_key
from config.env.urls import web_url

NAME = "STB_OIDC_PROVIDERS"


def oidc_providers() -> dict[str, Any]:
    return {key: _provider(f"{NAME} for {key!r}", given) for key, given in json_object(NAME).items()}


def _provider(name: str, given: Any) -> dict[str, Any]:
    (issuer,) = fields(name, given, ["issuer"], ["audiences", "jwks_uri", "revoke"])
    # An issuer is compared as text. Some end in a slash, and Google's and Apple's do not.
    if re.search(r"\?|/\.well-known/openid-configuration$|//(accounts\.google|appleid\.apple)\.com/+$", issuer):
        raise WrongSetting(name, "must spell its issuer exactly as its tokens do, such as https://accounts.google.com")
    audiences = given.get("audiences")
    if not (audiences and isinstance(audiences, list) and all(isinstance(it, str) and it.strip() for it in audiences)):
        raise WrongSetting(name, "must have its audiences, as a list of client ids")
    provider: dict[str, Any] = {"issuer": web_url(name, issuer), "audiences": [it.strip() for it in audiences]}
    if given.get("jwks_uri") is not None:
        provider["jwks_uri"] = web_url(name, str(given["jwks_uri"]).strip())
    if given.get("revoke") is not None:
        name = f"{name}, under 'revoke',"
        provider["revoke"] = apple_key(name, *fields(name, given["revoke"], ["team_id", "key_id", "key_file"]))
    return provider
