"""Read the site's own origin, and the origins whose pages may call it."""

import re

from config.env import WrongSetting, text, warn
from config.env.urls import origin


def public_url(default: str) -> str:
    name = "STB_PUBLIC_URL"
    if "_" in (value := origin(name, text(name, default))):
        warn(name, "has an underscore in its host, and requests that name such a host are refused")
    return value


def cors_patterns() -> list[str]:
    """Return a regular expression for each origin in the list, which may be JSON. With none, any may call."""
    name = "STB_CORS_ORIGINS"
    listed = re.findall(r"""[^\s,"']+""", re.sub(r"(?s)^\[(.*\S.*)\]$", r"\1", text(name)))
    return [] if listed == ["*"] else [_pattern(name, word) for word in listed]


def _pattern(name: str, word: str) -> str:
    if word in ("null", "file://"):
        return rf"{word}\Z"
    # A star stands for any subdomain or any port. An app's web view has a scheme of its own, such as capacitor://.
    plain = re.sub(r":\*/*$", "", word)
    schemes = re.findall(r"^([a-z][a-z0-9+.-]*)://", word.lower())
    if not schemes:
        raise WrongSetting(name, "must be * alone, or origins such as https://app.example.org, separated by commas")
    scheme, _, host = origin(name, plain.replace("://*.", "://", 1), schemes).partition("://")
    subdomain, port = r"([\w-]+\.)+" * ("://*." in word), r"(:\d+)?" * (plain != word)
    return rf"{re.escape(scheme)}://{subdomain}{re.escape(host)}{port}\Z"
