"""Turn REDIS_URL into a URL that both of redis-py's clients take."""

import os
from urllib.parse import urlencode

from config.env import WrongSetting, text
from config.env.urls import Options, host_and_port, split

NAME = "REDIS_URL"
_SCHEMES = {"redis": "redis", "rediss": "rediss", "valkey": "redis", "valkeys": "rediss"}
_SCHEMES |= {"unix": "unix", "redis+socket": "unix"}
_FILES = ("ssl_ca_certs", "ssl_ca_path", "ssl_certfile", "ssl_keyfile")
# redis-py takes any of its arguments from a URL, also those that cannot be text, and reads "off" as true.
_OPTIONS = {
    **dict.fromkeys(("username", "password", *_FILES, "ssl_ca_data", "ssl_password", "ssl_ciphers"), ".+"),
    **dict.fromkeys(("ssl_cert_reqs", "ssl_include_verify_flags", "ssl_exclude_verify_flags"), ".+"),
    **dict.fromkeys(("client_name", "lib_name", "lib_version"), "[!-~]+"),
    **dict.fromkeys(("db", "port", "max_connections", "socket_read_size", "ssl_min_version"), "[0-9]+"),
    **dict.fromkeys(("socket_timeout", "socket_connect_timeout"), r"(?=.*[1-9])[0-9]*\.?[0-9]*"),
    **dict.fromkeys(("retry_on_timeout", "socket_keepalive", "ssl_check_hostname"), "(?i)true|false|yes|no|1|0"),
}
# The server's two clients choose these themselves, and some would break the one that listens.
_OURS = ("protocol", "decode_responses", "legacy_responses", "encoding", "encoding_errors", "health_check_interval")


def redis() -> str:
    if not (value := text(NAME)):
        return ""
    parts = split(NAME, value, _SCHEMES)
    options = Options(NAME, parts.query)
    scheme, tls = _SCHEMES[parts.scheme], options.flag("ssl")
    if scheme == "redis" and tls:
        scheme = "rediss"
    if tls not in (None, scheme == "rediss"):
        raise WrongSetting(NAME, "has a scheme and an option that disagree about TLS")
    options.ignore(*_OURS, "retry_on_error", "host")
    options.check(_OPTIONS)
    if float(options.get("socket_timeout", 3)) < 3:  # The client that listens hears from Redis only every 2 s.
        options.ignore("socket_timeout")
    if not all(os.access(options[key], os.R_OK) for key in _FILES if key in options):
        raise WrongSetting(NAME, "names a certificate or key file that cannot be read")
    path = parts.path.strip("/")
    if scheme != "unix":
        host_and_port(NAME, parts)
        if path and not (path.isdecimal() and options.get("db", path) == path):
            raise WrongSetting(NAME, "must give one database number, as in redis://host/1")
    elif parts.hostname or not path:
        raise WrongSetting(NAME, "must name a socket as unix:///path")
    url = f"{scheme}://{parts.netloc}/{path}".removesuffix("/") + f"?{urlencode(options)}".removesuffix("?")
    _try_clients(url)
    return url


def _try_clients(url: str) -> None:
    """Have redis-py check the options now, and not at its first use. Nothing connects."""
    from redis import ConnectionPool, RedisError, asyncio

    try:
        ConnectionPool.from_url(url, protocol=2).make_connection()
        asyncio.ConnectionPool.from_url(url, protocol=2).make_connection()
    except (TypeError, ValueError, RedisError):
        hint = "Those for TLS need rediss://, and ssl_cert_reqs is none, optional or required"
        raise WrongSetting(NAME, f"has an option that redis-py cannot use. {hint}") from None
