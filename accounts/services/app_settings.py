"""What staff tell every app, and the refusal of apps that are too old."""

import re
import threading

from cachetools import TTLCache, cached
from django.utils.translation import gettext_noop

from accounts.errors import AppOutdated
from accounts.models import AppSettings
from accounts.models.app import VERSION
from common.errors import Invalid

HEADER = "X-App-Version"
FRESH_SECONDS = 5
LINKS = ("privacy", "terms", "support", "android", "ios")
REACTIONS = ("hello", "good_luck", "nice", "ouch", "wow", "good_game")
# What follows the numbers, as in 1.4.0-beta.2, 1.4.0+87 or 1.4.0 (87), does not count.
_STATED = re.compile(rf"\s*([a-z][a-z0-9_-]{{0,19}})/({VERSION})(?:[-+ ][ -~]{{0,80}})?", re.IGNORECASE | re.ASCII)


@cached(TTLCache(1, FRESH_SECONDS), lock=threading.Lock())
def current() -> AppSettings:
    return AppSettings.objects.first() or AppSettings()


def min_versions() -> dict[str, str]:
    stored = current()
    return {name: version for name, version in (("android", stored.min_android), ("ios", stored.min_ios)) if version}


def links() -> dict[str, str]:
    return {name: link for name in LINKS if (link := getattr(current(), name))}


def check_version(header: str) -> None:
    if (stated := _STATED.fullmatch(header)) is None:
        raise Invalid({HEADER: [gettext_noop("Give the platform and the version, such as ios/1.4.0.")]})
    if (least := min_versions().get(stated[1].lower())) and _numbers(stated[2]) < _numbers(least):
        raise AppOutdated(least)


def _numbers(version: str) -> list[int]:
    """1.4 is 1.4.0."""
    return [*map(int, version.split(".")), 0, 0, 0][:4]
