"""Read where the webhook posts, and the key that signs its posts."""

import base64
from contextlib import suppress

from config.env import WrongSetting, text, warn
from config.env.urls import web_url


def webhook() -> tuple[str, bytes]:
    name = "STB_WEBHOOK_SECRET"
    # Standard Webhooks writes whsec_ and then base64, which `openssl rand -base64` breaks into lines.
    encoded = "".join(text(name).removeprefix("whsec_").splitlines())
    if not (url := text("STB_WEBHOOK_URL")):
        if encoded:
            warn(name, "has no effect without STB_WEBHOOK_URL")
        return "", b""
    web_url("STB_WEBHOOK_URL", url)
    with suppress(ValueError):
        if len(key := base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)) >= 16:
            return url, key
    raise WrongSetting(name, "must be whsec_ and then at least 16 random bytes in base64")
