"""Read settings from environment variables: plain values here, and each service's in a module of its own.

A value that cannot work stops the start, with one line that names it. One that has no effect is logged as a warning.
"""

import json
import logging.config
import os
import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any
from zoneinfo import ZoneInfo

from common.text.folding import is_one_visible_line

TRUTHS = dict.fromkeys(("on", "true", "yes", "1"), True) | dict.fromkeys(("off", "false", "no", "0"), False)

_read: set[str] = set()
_warnings: list[str] = []


class WrongSetting(SystemExit):
    def __init__(self, name: str, reason: str) -> None:
        super().__init__(f"{name} {reason}.")


def warn(name: str, reason: str) -> None:
    """Keep a warning until there is a log, so that a refusal is still the only line."""
    _warnings.append(f"{name} {reason}.")


def start_logging(config: dict[str, Any]) -> None:
    """Set up the log and write the warnings. Django calls this once every setting has been read."""
    logging.config.dictConfig(config)
    for name, value in sorted(os.environ.items()):
        if value and name.upper().startswith("STB_") and name not in _read:
            hint = "".join(f". The nearest is {near}" for near in get_close_matches(name.upper(), _read, 1, 0.8))
            warn(name, f"is not a setting of this version, and has no effect{hint}")
            _read.add(name)  # Django may be set up twice.
    if "STB_WORKER_SOCKETS" not in os.environ:  # A worker's supervisor has logged them already.
        for warning in _warnings:
            logging.getLogger("settings").warning("%s", warning)
    _warnings.clear()


def verbatim(name: str) -> str:
    _read.add(name)
    return os.environ.get(name, "").strip()


def text(name: str, default: str = "") -> str:
    """Read a value without the quotes and the comment that `docker run --env-file` leaves on it."""
    if quoted := re.fullmatch(r"""(?s)(["'])(.*?)\1(\s+#.*)?""", value := verbatim(name)):
        return (quoted[2].replace('\\"', '"') if quoted[1] == '"' else quoted[2]).strip() or default
    return re.sub(r"(^#\s|\s+#).*", "", value) or default


def secret(name: str, for_header: bool = False) -> str:
    """Read a value as it stands, since any character may belong to a secret."""
    value = verbatim(name) if text(name) else ""
    if re.search("[\ud800-\udfff]", value) or (for_header and "\n" in value):
        raise WrongSetting(name, "must be one line of text")
    if value != text(name) or value.startswith(("$(", "${")):
        warn(name, "is used as it stands, with its quotes, comment or $")
    return value


def shown_name(name: str, default: str = "") -> str:
    """Read a name that players will see."""
    if len(value := text(name, default)) > 40 or (value and not is_one_visible_line(value)):
        raise WrongSetting(name, "must be one line of at most 40 visible characters")
    return value


def switch(name: str, default: bool) -> bool:
    if (value := text(name, "on" if default else "off").lower()) not in TRUTHS:
        raise WrongSetting(name, f"must be on or off, not {value!r}")
    return TRUTHS[value]


def choice(name: str, values: Sequence[str]) -> str:
    """Read one of the values. The first is the default."""
    if (value := text(name, values[0]).lower()) not in values:
        raise WrongSetting(name, f"must be {' or '.join(values)}, not {value!r}")
    return value


def count(name: str, default: int) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", value := text(name, str(default))):
        raise WrongSetting(name, f"must be a whole number, not {value!r}")
    return int(value)


def time_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(text(name, "UTC"))
    except (KeyError, ValueError, OSError):
        raise WrongSetting(name, f"must be a zone's name, such as America/Sao_Paulo, not {text(name)!r}") from None


def check_write_format() -> None:
    """Stop a site that asks for format 1 only, since it would be given format 2."""
    if (value := text(name := "STB_WRITE_FORMAT")) not in ("", "2"):
        raise WrongSetting(name, "is no longer a setting: format 2 is always written. See CHANGELOG.md, then unset it")
    if value:
        warn(name, "has no effect")


def json_object(name: str) -> dict[str, Any]:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(dict(pairs)) < len(pairs):
            warn(name, "has a key twice, and only the last one counts")
        return dict(pairs)

    try:
        value = json.loads(text(name, "{}"), object_pairs_hook=unique)
    except (ValueError, RecursionError) as error:
        raise WrongSetting(name, f"must be JSON: {error}") from None
    if not isinstance(value, dict):
        raise WrongSetting(name, "must be JSON, and an object")
    return value


def fields(name: str, given: Any, needed: Sequence[str], others: Sequence[str] = ()) -> list[str]:
    """Return the text under each needed key of a JSON object, which may hold the other keys too and no more."""
    if not isinstance(given, dict):
        raise WrongSetting(name, f"must be an object with {', '.join(needed)}")
    if unknown := sorted(given.keys() - {*needed, *others}):
        raise WrongSetting(name, f"has {unknown[0]!r}, and takes only {', '.join([*needed, *others])}")
    for key in needed:
        if not (isinstance(given.get(key), str) and given[key].strip()):
            raise WrongSetting(name, f"must have its {key}, as text")
    return [given[key].strip() for key in needed]
