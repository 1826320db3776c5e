"""Put notices into words, in the active language, with the names that people have now."""

from collections.abc import Callable, Collection, Mapping, Sequence

from django.utils.translation import gettext, gettext_lazy

from accounts.notices import types
from accounts.notices.notice import Notice
from accounts.notices.types import Words
from accounts.store import names_of

# Each gives names by id. The app that has contests adds one.
contest_namers: list[Callable[[Collection[str]], Mapping[str, str]]] = []
_NOBODY, _NO_CONTEST = gettext_lazy("Deleted player"), gettext_lazy("A contest")


def word(notices: Sequence[Notice]) -> list[Words]:
    names = names_of({notice.player for notice in notices if notice.player})
    if contests := {notice.contest for notice in notices if notice.contest}:
        for namer in contest_namers:
            names |= namer(contests)
    details: dict[Notice, str] = {}
    for name, look_up in {notice.type: types.of(notice).details for notice in notices}.items():
        if look_up:
            some = [notice for notice in notices if notice.type == name]
            details.update(zip(some, look_up(some), strict=True))
    return [_words(notice._replace(detail=details.get(notice, notice.detail)), names) for notice in notices]


def _words(notice: Notice, names: Mapping[str, str]) -> Words:
    type = types.of(notice)
    title, text = type.words_by_detail.get(notice.detail, type.words)
    if notice.player is None:
        text = type.text_without_player or text
        # A `rematch_created` that was queued in format 1 is from nobody.
        title = types.UNKNOWN.words.title if "%(name)s" in title else title
    named = {
        "name": names.get(notice.player or "") or _NOBODY,
        "contest": names.get(notice.contest or "") or _NO_CONTEST,
        "detail": notice.detail,
    }
    return Words(gettext(title) % named, gettext(text) % named)
