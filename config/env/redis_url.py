"""Redis's address, written again so that both of redis-py's clients take it."""

import os
import re
from urllib.parse import SplitResult, quote, urlencode

from config.env.urls import Options, address, join, split, unreadable
from config.env.values import WrongSetting, text, warn

NAME = "REDIS_URL"
_SCHEMES = dict.fromkeys(("redis", "valkey", "rediscache"), "redis")
_SCHEMES |= dict.fromkeys(("rediss", "valkeys", "redis+ssl", "redis+tls"), "rediss")
_SCHEMES |= dict.fromkeys(("unix", "redis+socket", "redis+unix"), "unix")

_ANY, _WORD, _WHOLE, _SECONDS = ".+", "[!-~]+", "[0-9]+", r"(?=.*[1-9])[0-9]*\.?[0-9]*"
_OPTIONS = {
    **dict.fromkeys(("username", "password"), _ANY),
    **dict.fromkeys(("client_name", "lib_name", "lib_version"), _WORD),
    **dict.fromkeys(("max_connections", "socket_read_size", "port"), _WHOLE),
    **dict.fromkeys(("socket_timeout", "socket_connect_timeout"), _SECONDS),
}
_TLS_FILES = ("ssl_ca_certs", "ssl_ca_path", "ssl_certfile", "ssl_keyfile")
_TLS_OPTIONS = {
    **dict.fromkeys((*_TLS_FILES, "ssl_ca_data", "ssl_password", "ssl_ciphers"), _ANY),
    **dict.fromkeys(("ssl_include_verify_flags", "ssl_exclude_verify_flags"), _ANY),
    "ssl_min_version": _WHOLE,
    "ssl_cert_reqs": r"(?i)(ssl\.)?(cert_)?(none|optional|required)",
}
# The server's two clients choose these themselves, and some would break the one that listens.
_OURS = ("protocol", "decode_responses", "legacy_responses", "encoding", "encoding_errors", "health_check_interval")
# That client hears from Redis every 2 s, and would hang up in between.
_SHORTEST_TIMEOUT = 3


def redis() -> str:
    if not (value := text(NAME)):
        return ""
    parts = split(NAME, value, _SCHEMES, "a URL that starts with redis:// or rediss:// or unix://, for one server")
    options = Options(NAME, parts.query)
    scheme, tls = _SCHEMES[parts.scheme], options.flag("ssl", "tls")
    if scheme == "redis" and tls:
        scheme = "rediss"
    if tls is not None and tls != (scheme == "rediss"):
        raise WrongSetting(NAME, "has a scheme and an option that disagree about TLS")
    number = options.take({"db": _WHOLE}).get("db") or options.take({"virtual_host": _WHOLE}).get("virtual_host")
    kept = _options(options, scheme)
    if scheme == "unix":
        if parts.hostname or not parts.path.strip("/"):
            raise WrongSetting(NAME, "must name a socket as unix:///path")
        place, kept = parts.path, kept | ({"db": number} if number else {})
    else:
        place = join(*address(NAME, parts)) + _database(parts, number)
    if parts.username and not parts.password and "password" not in kept:
        warn(NAME, "has a user and no password. A password alone is written redis://:password@host")
    login = "".join(parts.netloc.rpartition("@")[:2])
    url = f"{scheme}://{login}{place}" + (f"?{urlencode(kept, quote_via=quote)}" if kept else "")
    _try_clients(url)
    return url


def _database(parts: SplitResult, number: str | None) -> str:
    if "@" in (path := parts.path.strip("/")):
        raise unreadable(NAME)
    if path and (not re.fullmatch(_WHOLE, path) or number not in (None, path)):
        warn(NAME, f"has a path that has no effect: the database is number {number or 0}")
        path = ""
    return f"/{number or path}".removesuffix("/")


def _options(options: Options, scheme: str) -> dict[str, str]:
    if options.get("family") == "0":  # ioredis's word for either kind of address, as here.
        del options["family"]
    options.pass_over(*_OURS, "retry_on_error", "family", "host")
    kept = options.take(_OPTIONS | (_TLS_OPTIONS if scheme == "rediss" else {}))
    for flag in ("retry_on_timeout", "socket_keepalive", *["ssl_check_hostname"] * (scheme == "rediss")):
        if (state := options.flag(options.key(flag))) is not None:
            kept[flag] = str(state)
    if scheme != "rediss" and any(key.startswith("ssl") for key in options):
        raise WrongSetting(NAME, "has options for TLS, so it must start with rediss://")
    options.refuse_the_rest()
    if float(kept.get("socket_timeout", _SHORTEST_TIMEOUT)) < _SHORTEST_TIMEOUT:
        warn(NAME, f"has a socket_timeout below {_SHORTEST_TIMEOUT} s, which has no effect here")
        del kept["socket_timeout"]
    if "ssl_cert_reqs" in kept:
        kept["ssl_cert_reqs"] = kept["ssl_cert_reqs"].lower().rpartition("_")[2].removeprefix("ssl.")
        if kept["ssl_cert_reqs"] == "none":
            kept["ssl_check_hostname"] = "False"
    for option in _TLS_FILES:
        if option in kept and not os.access(kept[option], os.R_OK):
            raise WrongSetting(NAME, f"names a file that cannot be read in its option {option}")
    return kept


def _try_clients(url: str) -> None:
    """Nothing connects. The installed redis-py would otherwise refuse an option only at its first use."""
    from redis import ConnectionPool, RedisError
    from redis.asyncio import ConnectionPool as AsyncConnectionPool

    try:
        ConnectionPool.from_url(url, protocol=2).make_connection()
        AsyncConnectionPool.from_url(url, protocol=2).make_connection()
    except (TypeError, ValueError, RedisError):
        raise WrongSetting(NAME, "has an option that redis-py cannot use with this kind of connection") from None
