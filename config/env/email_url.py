"""The mail server and the sender. Where a URL asks for TLS in any spelling, nothing is sent without it."""

import re
from email.utils import parseaddr
from typing import Any
from urllib.parse import unquote

from django.core.mail.message import sanitize_address

from config.env.urls import Options, address, split, unreadable
from config.env.values import WrongSetting, text, verbatim, warn

NAME = "EMAIL_URL"
# In Django's words: "tls" is STARTTLS, and "ssl" is TLS from the first byte.
_SCHEMES = {"smtp": "", "smtps": "ssl", "smtp+ssl": "ssl"}
_SCHEMES |= dict.fromkeys(("smtp+tls", "smtp+starttls", "submission", "submit"), "tls")
_PORTS = {"": 25, "tls": 587, "ssl": 465}


def mail() -> dict[str, Any]:
    """Django's EMAIL_ settings, and DEFAULT_FROM_EMAIL if the URL names a sender."""
    if re.fullmatch(r"(?i)(console(mail)?:/*)?", value := text(NAME)):
        return {"EMAIL_BACKEND": "accounts.services.mail.log_backend.LogBackend"}
    parts = split(NAME, value, _SCHEMES, "a URL that starts with smtp:// or smtp+tls:// or smtps://")
    host, port = address(NAME, parts)
    if "@" in parts.path:
        raise unreadable(NAME)
    if parts.path.strip("/"):
        warn(NAME, "has a path, which has no effect")
    options = Options(NAME, parts.query)
    user = unquote(parts.username or "") or options.pop("username", "") or options.pop("user", "")
    password = unquote(parts.password or "") or options.pop("password", "")
    if bool(user) != bool(password):
        warn(NAME, "needs both a user and a password to sign in, so it does not")
    elif not (user + password).isascii():
        raise WrongSetting(NAME, "must have a user and password in ASCII")
    security = _security(_SCHEMES[parts.scheme], port, options)
    named_sender = options.pop("defaultfromemail", "")
    if named_sender and not _is_address(named_sender):
        raise WrongSetting(NAME, "must have an address for _default_from_email")
    if not security:
        # Any of these that is still unknown may be a way to ask for TLS.
        options.pass_over(*(name for name in options if not re.search("(?i)tls|tsl|ssl|secur|crypt", name)))
        options.refuse_the_rest()
        if password and host not in ("localhost", "127.0.0.1", "[::1]"):
            warn(NAME, "sends its password in the clear. Use smtp+tls:// or smtps://")
    options.pass_over(*options)
    return {
        "EMAIL_HOST": host.strip("[]"),
        "EMAIL_PORT": port or _PORTS["ssl" if security == "ssl" else _SCHEMES[parts.scheme]],
        "EMAIL_HOST_USER": user,
        "EMAIL_HOST_PASSWORD": password,
        "EMAIL_USE_TLS": security == "tls",
        "EMAIL_USE_SSL": security == "ssl",
        "EMAIL_TIMEOUT": 5,
    } | ({"DEFAULT_FROM_EMAIL": named_sender} if named_sender else {})


def _security(of_scheme: str, port: int | None, options: Options) -> str:
    """Tools disagree on which kind `smtps` and `tls` mean, so a well-known port settles that."""
    asked = {
        "tls": options.flag("tls", "starttls", "usetls", "emailusetls", "requiretls"),
        "ssl": options.flag("ssl", "secure", "usessl", "emailusessl"),
    }
    if (kind := options.get("encryption", "").lower().removeprefix("start")) in asked:
        asked[kind] = bool(options.pop("encryption"))
    elif kind in ("none", "null"):
        del options["encryption"]
    wanted = [kind for kind in asked if asked[kind]]
    if asked.get(of_scheme) is False and not wanted:
        warn(NAME, "turns TLS off with an option and on with its scheme, so it is on")
    if not of_scheme and not wanted:
        return "ssl" if port == 465 and asked["ssl"] is None else ""
    if wanted == [of_scheme] or (of_scheme and port not in (25, 465, 587)):
        return of_scheme
    if port in (25, 465, 587):
        return "ssl" if port == 465 else "tls"
    if len(wanted) > 1:
        raise WrongSetting(NAME, "asks for both kinds of TLS. Use smtp+tls:// for STARTTLS, or smtps://")
    return wanted[0]


def sender(name: str, default: str) -> str:
    if not text(name):
        return default
    # A # may belong to the name, as in Dice #1 <dice@example.org>.
    for value in (text(name), verbatim(name)):
        if _is_address(value):
            return value
    raise WrongSetting(name, "must be an address, such as Dice <dice@example.org>")


def _is_address(value: str) -> bool:
    try:
        sanitize_address(value, "utf-8")
    except (ValueError, AttributeError):  # The standard library's parser trips over some addresses.
        return False
    return value.isprintable() and bool(re.fullmatch(r"[^@\s]+@[^@\s]+", parseaddr(value)[1]))
