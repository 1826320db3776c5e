"""Read and write a player's values. Every write holds the player's lock, as a merge and a deletion do."""

import re
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from accounts import store
from accounts.player_data.models import Value
from accounts.services import changes
from common import ids, times
from common.api.parsing import Json
from common.errors import Invalid, NotFound, Problem

MOST_BYTES = 16 * 1024
LONGEST_KEY = 64
# Of the player's own, and as many again of the server's.
MOST_KEYS = 100
SERVERS_PREFIX = "server."
# Where two players have one key, a merge puts the guest's id after it.
_KEY = re.compile(rf"[a-z0-9._-]{{1,{LONGEST_KEY}}}(?:\.{ids.PATTERN})*")
_WRONG_KEY = gettext_noop("A key has 1 to 64 of a-z, 0-9, ., _ and -, and is not “server” alone.")


class StaleValue(Problem):
    status, code = 409, "stale_version"
    title = gettext_noop("Stale version")
    detail = gettext_noop("You sent version %(sent)s, but the value is at version %(current)s.")

    def __init__(self, sent: int, current: int) -> None:
        super().__init__(sent=sent, current=current)
        self.extra["version"] = current


class PlayerGone(NotFound):
    detail = gettext_noop("There is no such player.")


def check_key(key: str) -> None:
    # A merge would turn `server` into a key of the server's.
    if not _KEY.fullmatch(key) or f"{key}." == SERVERS_PREFIX:
        raise Invalid({"key": [_WRONG_KEY]})


def of(player: str | UUID) -> QuerySet[Value]:
    return Value.objects.filter(player_id=player)


def show(row: Value) -> Json:
    value = bytes(row.content).decode()
    return {"key": row.key, "value": value, "version": row.version, "updated_at": times.stamp(row.updated_at)}


def get(player: str, key: str) -> Value:
    if (row := of(player).filter(key=key).first()) is None:
        raise NotFound(gettext_noop("Nothing is kept under this key."))
    return row


@transaction.atomic
def put(player: str, key: str, value: str, version: int | None = None) -> Value:
    _lock(player)
    current = of(player).filter(key=key).values_list("version", flat=True).first() or 0
    if version not in (None, current):
        raise StaleValue(version or 0, current)
    if not current:
        _check_room(player, key)
    row = Value(player_id=player, key=key, content=value.encode(), version=current + 1, updated_at=times.now())
    row.save(force_insert=not current, force_update=bool(current))
    changes.note("data", [player])
    return row


@transaction.atomic
def delete(player: str, key: str) -> None:
    _lock(player)
    if of(player).filter(key=key).delete()[0]:
        changes.note("data", [player])


def merge(guest: UUID, player: UUID) -> None:
    """Both are locked. Where both have a key, the guest's row gets one that neither has."""
    guests, own = ({*of(one).values_list("key", flat=True)} for one in (guest, player))
    taken = guests | own
    for key in sorted(guests & own):
        renamed = key
        while renamed in taken:
            renamed += f".{guest}"
        taken.add(renamed)
        of(guest).filter(key=key).update(key=renamed)
    if of(guest).update(player_id=player):
        changes.note("data", [player])


def _lock(player: str) -> None:
    if not store.lock([player]):
        raise PlayerGone


def _check_room(player: str, key: str) -> None:
    if len(key) > LONGEST_KEY:
        raise Invalid({"key": [_WRONG_KEY]})
    alike = of(player).filter if key.startswith(SERVERS_PREFIX) else of(player).exclude
    if alike(key__startswith=SERVERS_PREFIX).count() >= MOST_KEYS:
        raise Invalid({"key": [gettext_noop("There is room for 100 keys of this kind. Delete one first.")]})
