"""Check what a device gives as its address, and register it."""

import re

from django.conf import settings
from django.utils.translation import gettext_noop

from accounts.notices.push import vapid, web
from accounts.services import push_tokens
from accounts.services.auth.devices import Caller
from common import limits
from common.errors import Invalid

# Apple's goes into a path.
_TOKEN = re.compile(r"[\w:-][\w:.-]*", re.ASCII)


def web_push_key() -> str | None:
    return vapid.key().public if "web" in settings.PUSH else None


def register(caller: Caller, service: str, token: str, keys: dict[str, str] | None = None) -> None:
    limits.PUSH_REGISTRATIONS.hit(caller.player)
    if service not in settings.PUSH:
        raise Invalid({"service": [gettext_noop("This server is not set up for that push service.")]})
    if service == "web":
        queue = f"web:{_checked_host(token, keys)}"
    else:
        _check_token(token, keys)
        queue = service
    push_tokens.register(caller.player, caller.device, service, queue, token, keys)


def _checked_host(endpoint: str, keys: dict[str, str] | None) -> str:
    if (host := web.listed_host(settings.PUSH["web"], endpoint)) is None:
        raise Invalid({"token": [gettext_noop("Give an https endpoint at a push service that this server lists.")]})
    if not web.are_usable(keys or {}):
        raise Invalid({"keys": [gettext_noop("Give the subscription's p256dh and auth, in base64url.")]})
    return host


def _check_token(token: str, keys: dict[str, str] | None) -> None:
    if not _TOKEN.fullmatch(token):
        raise Invalid({"token": [gettext_noop("Give Apple's token in hex, or Firebase's as it comes.")]})
    if keys is not None:
        raise Invalid({"keys": [gettext_noop("Only a web subscription has keys.")]})
