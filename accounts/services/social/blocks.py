"""Blocks, which keep two players apart."""

from collections.abc import Collection
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext_noop

from accounts import signals, store
from accounts.models import Block
from accounts.services import changes
from accounts.services.social import friends
from common.errors import Invalid, NotFound


def block(blocker: str, blocked: str) -> None:
    if blocker == blocked:
        raise Invalid({"player": [gettext_noop("This cannot be yourself.")]})
    with transaction.atomic():
        if blocked not in store.lock([blocker, blocked]):
            raise NotFound
        Block.objects.get_or_create(blocker_id=UUID(blocker), blocked_id=UUID(blocked))
        friends.end(blocker, blocked)
        changes.note("friends", [blocker])
        signals.blocked.send(Block, blocker=blocker, blocked=blocked)


@transaction.atomic
def unblock(blocker: str, blocked: str) -> None:
    if Block.objects.filter(blocker_id=UUID(blocker), blocked_id=UUID(blocked)).delete()[0]:
        changes.note("friends", [blocker])


def keeps_apart(player: str, others: Collection[str]) -> bool:
    """Whether there is a block, either way, between the player and any of the others."""
    return bool(others and store.blockers([player], others))


def between(players: Collection[str]) -> list[tuple[str, str]]:
    """The blocks among these players, as (blocker, blocked), the oldest first."""
    rows = Block.objects.filter(blocker__id__in=players, blocked__id__in=players).order_by("created_at", "id")
    return [(str(blocker), str(blocked)) for blocker, blocked in rows.values_list("blocker_id", "blocked_id")]


def who_gives_way(blocker: str, blocked: str, host: str | None) -> str:
    """Which of the two goes from a match that has not started."""
    return blocked if blocker == host else blocker
