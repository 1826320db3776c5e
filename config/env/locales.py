"""Find the languages that a studio has added, as gettext catalogues in its data folder."""

import gettext
import re
import struct
from pathlib import Path
from typing import Any

from django.conf.locale import LANG_INFO
from django.utils.translation import to_language, to_locale

from config.env import WrongSetting, warn

OURS = {"en": "English", "pt-br": "Português (Brasil)"}
# A player's row has room for eight characters.
_CODE = re.compile(r"[a-z]{2,3}(-[a-z]{2}|-[a-z]{4}|-[0-9]{3})?")
_PLACEHOLDER = re.compile(r"%\(\w*\)?\w?|\{\w+\}")


def languages(folder: Path) -> list[tuple[str, str]]:
    """For Django's LANGUAGES."""
    found = dict(OURS)
    for source in folder.glob("*/LC_MESSAGES/django.po"):
        if not source.with_suffix(".mo").exists():
            warn(str(source), "has no effect until msgfmt has compiled it to django.mo")
    for path in sorted(folder.glob("*/LC_MESSAGES/django.mo")):
        code = to_language(name := path.parents[1].name)
        if not _CODE.fullmatch(code) or to_locale(code) != name:
            raise WrongSetting(str(path.parents[1]), "must be named for its language, as es, pt_PT and zh_Hans are")
        _check(path)
        known: dict[str, Any] = LANG_INFO.get(code, {})
        found.setdefault(code, known.get("name_local", name))
    return [*found.items()]


def _check(path: Path) -> None:
    """A misspelt placeholder would otherwise fail the request that needs its message."""
    try:
        with path.open("rb") as file:
            catalogue: dict[Any, str] = vars(gettext.GNUTranslations(file))["_catalog"]
    except (OSError, ValueError, LookupError, struct.error) as error:
        raise WrongSetting(str(path), f"cannot be read ({error}). Compile it with `msgfmt --check`") from None
    for key, translated in catalogue.items():
        # A plural's key has only the English for one, which may leave the number out.
        english = key if isinstance(key, str) else f"{key[0]} %(count)s {{count}}"
        if unknown := {*_PLACEHOLDER.findall(translated)} - {*_PLACEHOLDER.findall(english)}:
            raise WrongSetting(
                str(path), f"has {min(unknown)} in {translated!r}, and the English has no such placeholder"
            )
