"""The staff's log: who did what, what it changed and why. A row is stored in no language, and worded when it is read.

A message is `Ban:[["ban", null, {"word": "with no end"}]] Rude`: the action in English, a colon, any changes as JSON, a
space and the reason. A row of format 1 is the same without changes. Erasing cuts a message at its first
colon. So whatever may be personal comes after that colon, and an action's name has none.
"""

import json
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple, Self

from django.contrib.admin.models import CHANGE, LogEntry
from django.db.models import Model
from django.forms import ModelForm
from django.utils import translation
from django.utils.functional import Promise
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext

from common import times

# `(what, before, after)`, or `(what, value)` for something that had no before. `what` is a lazy translation. A value
# is None, a bool, a number, a time, a lazy translation, or a `str`, which is somebody's text and is never translated.
Change = Sequence[Any]


class Message(NamedTuple):
    action: str
    changes: list[list[Any]]
    reason: str

    @classmethod
    def decode(cls, stored: str) -> Self:
        action, _, rest = stored.partition(":")
        changes, end = json.JSONDecoder().raw_decode(rest) if rest.startswith("[[") else ([], 0)
        return cls(action, changes, rest[end:].removeprefix(" "))

    def encode(self) -> str:
        changes = json.dumps(self.changes, ensure_ascii=False) if self.changes else ""
        return f"{self.action}:{changes} {self.reason}" if changes or self.reason else self.action


def write(user: Any, row: Model, action: Any, reason: str, changes: Iterable[Change] = ()) -> None:
    """Log that `user` did `action`, a lazy translation, to `row`. Call it in the transaction that does it."""
    with translation.override(None):
        LogEntry.objects.log_actions(user.pk, [row], CHANGE, message(action, reason, changes))


def message(action: Any, reason: str, changes: Iterable[Change] = ()) -> str:
    """What `write` stores, for `construct_change_message`. A value that stayed the same is left out."""
    with translation.override(None):
        stored = [[str(what), *map(_stored, values)] for what, *values in changes]
        return Message(str(action), [one for one in stored if one[1:2] != one[2:]], reason).encode()


def changes_in(form: ModelForm) -> list[Change]:
    """What a valid form changes in its row."""
    fields = (field for field in form.instance._meta.fields if field.name in form.changed_data)
    return [(field.verbose_name, form.initial.get(field.name), form.cleaned_data[field.name]) for field in fields]


def read(entry: LogEntry) -> tuple[str, list[str], str]:
    """The action, a line for each change, and the reason, in the reader's language."""
    # Django words the messages that it has made itself, and passes any other through.
    action, changes, reason = Message.decode(entry.get_change_message())
    lines = [f"{gettext(what)}: {' → '.join(map(_worded, values))}" for what, *values in changes]
    return gettext(action), lines, reason


def worded(entry: LogEntry) -> str:
    """`read`, as HTML."""
    action, changes, reason = read(entry)
    lines = format_html_join("", '<div class="quiet">{}</div>', ((line,) for line in changes))
    return format_html("{}{}", f"{action}: {reason}" if reason else action, lines)


def minute(moment: datetime) -> str:
    """The same in every language."""
    return f"{moment:%Y-%m-%d %H:%M} UTC"


def _stored(value: Any) -> Any:
    if isinstance(value, Promise):
        return {"word": str(value)}
    return {"time": times.stamp(value)} if isinstance(value, datetime) else value


def _worded(value: Any) -> str:
    match value:
        case None | "":
            return "—"
        case bool():
            return gettext("yes") if value else gettext("no")
        case str():
            return f"“{value}”"
        case {"word": word}:
            return gettext(word)
        case {"time": stamp}:
            return minute(datetime.fromisoformat(stamp))
    return str(value)
