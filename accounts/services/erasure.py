"""Erase a person's data, as each app's `personal_data` says. `games.services.account.deletion` ends their matches."""

import re
from collections.abc import Iterable
from uuid import UUID

from django.contrib.admin.models import LogEntry
from django.db import transaction

from accounts import data_registry
from accounts.models import ERASED_NAME, Player
from common import times
from common.admin import staff_log
from common.db.chunks import batches
from common.text import codes
from common.text.folding import plain_words

BLANK = "[…]"
_SHORTEST_PART = 3


@transaction.atomic
def erase(player_id: str) -> None:
    """The row stays, empty, so that the staff's log and the matches still have something to point at."""
    for player in Player._base_manager.select_for_update(no_key=True).filter(id=player_id):
        data_registry.erase(player)
        # Last, as `forget_name` finds former names here. Only once: the erasure's own entry keeps its reason.
        if player.deleted_at is None:
            LogEntry.objects.filter(object_id=str(player.id)).update(object_repr=ERASED_NAME)
            forget_reasons([player.id])
        deleted_at = player.deleted_at or times.now()
        blank = Player(id=player.id, name=ERASED_NAME, created_at=player.created_at, deleted_at=deleted_at)
        blank.set_unusable_password()
        blank.save(force_update=True)


def forget_reasons(subjects: Iterable[UUID]) -> None:
    """The staff's log keeps who did what to these, but not the reasons or the changes, which may name the person."""
    for batch in batches(map(str, subjects)):
        for entry in LogEntry.objects.filter(object_id__in=batch):
            entry.change_message = entry.change_message.partition(":")[0]
            entry.save()


def forget_name(player: Player, subjects: Iterable[UUID]) -> None:
    """The reasons for these may be about others, so they stay, with a blank wherever they name the player."""
    for batch in batches(map(str, subjects)) if player.deleted_at is None else ():
        entries = [*LogEntry.objects.select_for_update().filter(object_id__in=batch).order_by("id")]
        names = _names_of(player) if entries else []
        for entry in entries:
            message = staff_log.Message.decode(entry.change_message)
            entry.change_message = message._replace(reason=_without(names, message.reason)).encode()
            entry.save()


def _names_of(player: Player) -> list[str]:
    names = [player.name, player.username, player.email, player.new_email]
    if code := player.code:
        names += [code, codes.grouped(code)]
    for stored in LogEntry.objects.filter(object_id=str(player.id)).values_list("change_message", flat=True):
        for what, *values in staff_log.Message.decode(stored).changes:
            names += values if what in ("name", "username") else []
    return [name for name in names if name]


def _without(names: list[str], text: str) -> str:
    """Each whole name goes, and each word of one, however it is accented. The "Player" of "Player 1234" stays."""
    for name in sorted(names, key=len, reverse=True):
        text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", BLANK, text, flags=re.IGNORECASE)
    chosen = (name for name in names if not re.fullmatch(r"\w+ \d{4}|player-\w+|.*@.*", name))
    parts = {word for name in chosen for word in plain_words(name) if len(word) >= _SHORTEST_PART}
    return re.sub(r"\w+", lambda word: BLANK if parts.intersection(plain_words(word[0])) else word[0], text)
