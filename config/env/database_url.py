"""Django's settings for the database."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, unquote, urlencode, urlsplit

import dj_database_url

from config.env.urls import Options, address, split, unreadable
from config.env.values import WrongSetting, text, verbatim, warn

NAME = "DATABASE_URL"
_FORM = "like postgres://user:password@host/name or sqlite:///file"
_POSTGRES = ("postgres", "postgresql", "pgsql", "psql", "postgis")
_WHOLE, _SECONDS = "-?[0-9]+", r"[0-9]+(\.[0-9]+)?"
# libpq knows which options there are. These would fail only on connecting, and not all in one line.
_LIBPQ_VALUES = {
    **dict.fromkeys(("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"), _WHOLE),
    "tcp_user_timeout": _WHOLE,
    "connect_timeout": f"-?{_SECONDS}",
    "port": "[0-9,]+",
    "sslmode": "disable|allow|prefer|require|verify-ca|verify-full",
}
_SSL_MODES = {"no-verify": "require", "required": "require", "disabled": "disable"}


def database(folder: Path) -> dict[str, Any]:
    # JDBC puts its own name before the scheme, and SQLAlchemy a driver's after it.
    value = re.sub(r"(?i)^(?:jdbc:)?(\w+)(?:\+\w+)?://", r"\1://", text(NAME))
    if not value:
        config = _sqlite("STB_DATA_DIR", str(folder / "shutthebox.sqlite3"), Options(NAME, ""))
    else:
        parts = split(NAME, _from_keywords(value), (*_POSTGRES, "sqlite", "sqlite3"), _FORM)
        options = Options(NAME, parts.query)
        config = _postgres(parts, options) if parts.scheme in _POSTGRES else _sqlite(NAME, _file(parts), options)
        options.refuse_the_rest()
    # Connections belong to the threads in common.runtime.lanes, and last as long as they work.
    return config | {"CONN_MAX_AGE": None}


def _from_keywords(value: str) -> str:
    """libpq's other form: host=db dbname=dice."""
    if re.match(r"\w+ *=", value):
        from psycopg import Error, conninfo

        with suppress(Error, ValueError):
            if ";" not in (keywords := conninfo.conninfo_to_dict(value)).get("host", ""):  # type: ignore[operator]
                return f"postgres://?{urlencode(keywords)}"
    return value


def _file(parts: SplitResult) -> str:
    if (file := unquote(parts.path[1:])) in ("", ":memory:"):
        raise WrongSetting(NAME, f"must be {_FORM}")
    if parts.netloc:
        warn(NAME, "has a host, which has no effect. A whole path is written sqlite:////folder/file")
    # A database may already be there, with the spaces before a comment in its name.
    spaces = re.search(r"\s*(?=#)|$", verbatim(NAME))
    return file + spaces[0] if spaces and os.path.exists(file + spaces[0]) else os.path.expanduser(file)


def _sqlite(name: str, file: str, options: Options) -> dict[str, Any]:
    if not file.startswith("file:") and not os.access(f"{Path(file).parent}/", os.W_OK):
        raise WrongSetting(name, f"needs a folder that it can write to at {Path(file).parent.absolute()}")
    pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA recursive_triggers=ON"
    chosen: dict[str, Any] = {"init_command": pragmas, "transaction_mode": "IMMEDIATE", "timeout": 10}
    chosen |= options.take({"init_command": ".+", "transaction_mode": "(?i)deferred|immediate|exclusive"})
    chosen |= {key: float(value) for key, value in options.take({"timeout": _SECONDS}).items()}
    chosen |= {key: int(value) for key, value in options.take({"cached_statements": _WHOLE}).items()}
    options.pass_over("check_same_thread", "detect_types", "isolation_level", "uri")
    return {"ENGINE": "common.db.backends.sqlite3", "NAME": file, "OPTIONS": chosen}


def _postgres(parts: SplitResult, options: Options) -> dict[str, Any]:
    if re.search("@.*/", parts.path):
        raise unreadable(NAME)
    login, at, servers = parts.netloc.rpartition("@")
    config: dict[str, Any] = dict(dj_database_url.parse(f"postgres://{login}{at}/{parts.path[1:].rstrip('/')}"))
    config["HOST"], config["PORT"] = _servers(servers)
    if not servers and config["NAME"].startswith("/"):  # django-environ's way to name a socket's folder.
        config["HOST"], _, config["NAME"] = config["NAME"].rpartition("/")
    chosen = _postgres_options(options)
    config["NAME"] = chosen.pop("dbname", config["NAME"])
    if not (config["NAME"] or "service" in chosen) or len(config["NAME"]) > 63:
        raise WrongSetting(NAME, f"must be {_FORM}, with a name of 1 to 63 characters")
    for option in ("user", "password", "host", "port"):
        if option in chosen and config[option.upper()] and chosen[option] != str(config[option.upper()]):
            warn(NAME, f"gives its {option} twice, and the option has no effect")
    defaults = {"connect_timeout": 2, "tcp_user_timeout": 5000, "keepalives_idle": 5}
    return config | {"ENGINE": "common.db.backends.postgresql", "OPTIONS": defaults | chosen}


def _servers(servers: str) -> tuple[str, str | int]:
    """libpq tries each of several hosts in turn. A port that only the last one has is for them all."""
    hosts, ports = [], []
    for server in servers.split(","):
        if re.match(r"(?i)%2f|%40|:|$", server):  # A socket, or libpq's default.
            host, colon, port = server.partition(":") if re.search(r":\d+$", server) else (server, "", "")
            found = unquote(host), address(NAME, urlsplit(f"//socket{colon}{port}"))[1]
        else:
            found = address(NAME, split(NAME, f"postgres://{server}", _POSTGRES))
        hosts.append(found[0].strip("[]"))
        ports.append(found[1] or "")
    return ",".join(hosts), ",".join(map(str, ports)) if any(ports[:-1]) else ports[-1]


def _postgres_options(options: Options) -> dict[str, Any]:
    from psycopg.pq import Conninfo

    _translate_tls(options)
    # Prisma's word that there is a pooler, which needs no setting here.
    options.flag("pgbouncer")
    options.pass_over("autocommit", "pool")
    known = {option.keyword.decode(): ".+" for option in Conninfo.get_defaults()}
    chosen: dict[str, Any] = options.take(known | _LIBPQ_VALUES | {"assume_role": ".+"})
    numbers = options.take({"isolation_level": "[1-4]", "prepare_threshold": "[0-9]+"})
    chosen |= {option: int(value) for option, value in numbers.items()}
    if options.flag("serversidebinding"):
        chosen["server_side_binding"] = True
    # Prisma writes this by default. It is PostgreSQL's default too, and a pooler would refuse to be told.
    if options.get("schema") == "public":
        del options["schema"]
    if schemas := options.take(dict.fromkeys(("schema", "currentSchema", "search_path"), ".+")):
        path = re.sub(r"[\s\\]", r"\\\g<0>", ",".join(schemas.values()))
        chosen["options"] = f"{chosen.get('options', '')} -c search_path={path}".strip()
    return chosen


def _translate_tls(options: Options) -> None:
    """`ssl` is a switch in JDBC and Node.js, and a mode in asyncpg."""
    if mode := options.pop("sslmode", "").lower():
        options["sslmode"] = _SSL_MODES.get(mode, mode)
    if not mode and re.fullmatch(_LIBPQ_VALUES["sslmode"], options.get("ssl", "")):
        options["sslmode"] = options.pop("ssl")
    if (tls := options.flag("ssl", "tls")) is not None:
        mode = options.setdefault("sslmode", "require" if tls else "disable")
        if tls != mode.startswith(("require", "verify")):
            raise WrongSetting(NAME, "has options that disagree about TLS")
