"""Origins, written as browsers send them, since they are compared as text."""

import re
from collections.abc import Collection

from config.env.urls import address, join, split
from config.env.values import WrongSetting, text, warn, words

_USUAL_PORTS = {"http": 80, "https": 443}


def origin(name: str, value: str, schemes: Collection[str] = ("http", "https")) -> str:
    form = "only a scheme, a host and a port, such as https://dice.example.org"
    parts = split(name, value, schemes, form)
    if parts.path.strip("/") or parts.query or parts.fragment or "@" in parts.netloc:
        raise WrongSetting(name, f"must be {form}")
    try:
        host, port = address(name, parts)
    except WrongSetting:
        raise WrongSetting(name, f"must be {form}") from None
    return f"{parts.scheme}://{join(host, None if port == _USUAL_PORTS.get(parts.scheme) else port)}"


def public_url(default: str) -> str:
    name = "STB_PUBLIC_URL"
    if "_" in (value := origin(name, text(name, default))):
        warn(name, "has an underscore in its host, and requests that name such a host are refused")
    return value


def cors() -> tuple[list[str], list[str]]:
    """The origins that may call, and patterns for more. An app's web view has a scheme of its own, such as capacitor://."""
    name, exact, patterns = "STB_CORS_ORIGINS", [], []
    for word in (listed := words(name)):
        if word in ("null", "file://"):
            exact.append(word)
        elif word != "*":
            # A star stands for any subdomain or any port.
            plain = re.sub(r":\*/*$", "", word)
            found = origin(name, plain.replace("://*.", "://", 1), re.findall(r"^[a-z][a-z0-9+.-]*", word.lower()))
            scheme, _, host = found.partition("://")
            subdomain, port = r"([\w-]+\.)+" * ("://*." in word), r"(:\d+)?" * (plain != word)
            if subdomain or port:
                patterns.append(rf"{re.escape(scheme)}://{subdomain}{re.escape(host)}{port}\Z")
            else:
                exact.append(found)
    if "*" in listed and (exact or patterns):
        warn(name, "has * beside other origins, and only those are allowed")
    return exact, patterns
