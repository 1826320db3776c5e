"""The types of notice. Any app may declare its own, in a module that its `ready` imports."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from django.utils.translation import gettext_noop

from accounts.notices.notice import Notice


class Words(NamedTuple):
    title: str
    text: str


class PushTiming(NamedTuple):
    held_until: datetime | None = None  # it waits until then, unless a later look gives another time
    stale_at: datetime | None = None  # neither we nor the push service keep it longer. None means after a day


class NoticeType(NamedTuple):
    """Everything that the inbox, push, the webhook and the API's documents need to know about one type.

    Mark its words with `gettext_noop`. They may hold `%(name)s` of the notice's player, `%(contest)s` and `%(detail)s`.
    """

    name: str  # at most 32 characters
    words: Words
    words_by_detail: Mapping[str, Words] = {}
    details: Callable[[Sequence[Notice]], Sequence[str]] | None = None  # looks each one's up as it is worded
    text_without_player: str = ""
    outcomes: Mapping[str, str] = {}  # its text once `inbox.resolve` has given it one of these names
    in_inbox: bool = True
    pushed: bool = True
    webhook_by_default: bool = False  # otherwise only with STB_WEBHOOK_TYPES=all
    still_true: Callable[[Notice], bool] = lambda notice: True  # asked just before a push or a webhook post
    push_timing: Callable[[Notice], PushTiming] = lambda notice: PushTiming()  # asked just before a push
    muted_with: str = ""  # another type, if players do not mute this one by its own name
    erased_with_player: bool = False  # the recipient loses it when the player it is from is erased
    position: int = 1000  # in the API's enums, which must not depend on the order of imports


declared: dict[str, NoticeType] = {}
UNKNOWN = NoticeType("", Words(gettext_noop("News for you"), gettext_noop("Open the game to see it.")))
OVER = gettext_noop("This is no longer open.")


def declare(*types: NoticeType) -> None:
    for type in types:
        if declared.setdefault(type.name, type) != type:
            raise ValueError(f"The notice type {type.name!r} is declared twice.")


def of(notice: Notice) -> NoticeType:
    """The type of a stored notice, which may come from a later version or from an app that has been removed."""
    return declared.get(notice.type, UNKNOWN)


def names(where: Callable[[NoticeType], bool]) -> list[str]:
    in_order = sorted(declared.values(), key=lambda type: (type.position, type.name))
    return [type.name for type in in_order if where(type)]
