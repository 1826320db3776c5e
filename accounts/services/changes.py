"""Tell a player's devices what to read again. Call each function in the transaction that makes the change."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Literal, get_args
from uuid import UUID

from accounts import present
from accounts.models import Change, Friendship, Player
from common import ids, times
from common.db import sql
from common.runtime.bus import bus
from common.runtime.jobs.kinds import Steps, delete_in_steps, periodic

What = Literal["challenges", "data", "friends", "inbox", "me"]
KINDS = get_args(What)
KEPT = timedelta(minutes=10)


def topic(player: object) -> str:
    """Its messages are a change's id and kind."""
    return f"changed:{player}"


def note(what: What, players: Iterable[str | UUID]) -> None:
    for row in _store(what, players):
        bus.publish_on_commit(topic(row["player_id"]), f"{row['id']} {what}")


def note_activity(players: Iterable[str | UUID]) -> None:
    """What their friends see of them has changed. It takes one row however many those are, and their next poll."""
    _store("activity", players)


@contextmanager
def watching(player: Player) -> Iterator[None]:
    """Note what the block changes of a locked player's account, if it changes anything."""
    is_new, private, public = player._state.adding, present.private(player), present.public(player)
    yield
    if is_new:
        return
    if present.private(player) != private:
        note("me", [player.id])
    if present.public(player) != public:
        note("friends", Friendship.objects.filter(other=player).values_list("player_id", flat=True))


def _store(what: str, players: Iterable[str | UUID]) -> list[sql.Row]:
    shared = {"what": what, "created_at": times.now()}
    rows = [shared | {"id": UUID(ids.ordered_id()), "player_id": UUID(player)} for player in {*map(str, players)}]
    sql.insert(Change, rows)
    return rows


@periodic("old_changes", every=KEPT)
def drop_old() -> Steps:
    return delete_in_steps(Change.objects.filter(created_at__lte=times.now() - KEPT))
