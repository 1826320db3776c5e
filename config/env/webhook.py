"""The webhook's address and key."""

import base64

from config.env.urls import url
from config.env.values import WrongSetting, text, warn


def webhook_url() -> str:
    if not (value := url("STB_WEBHOOK_URL", ("https", "http"))).isprintable():
        raise WrongSetting("STB_WEBHOOK_URL", "must be one URL, on one line")
    return value


def webhook_key(needed: bool) -> bytes:
    """Standard Webhooks writes a secret as whsec_ and then base64."""
    name = "STB_WEBHOOK_SECRET"
    # `openssl rand -base64` breaks a long secret into lines.
    encoded = "".join(text(name).removeprefix("whsec_").splitlines())
    try:
        key = base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except ValueError:
        key = b""
    if needed and len(key) < 16:
        raise WrongSetting(name, "must be whsec_ and then at least 16 random bytes in base64")
    if encoded and not needed:
        warn(name, "has no effect without STB_WEBHOOK_URL")
    return key
