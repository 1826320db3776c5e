"""Blocks, which keep two players apart."""

from collections.abc import Collection
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext_noop

from accounts import signals, store
from accounts.models import Block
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
        signals.blocked.send(Block, blocker=blocker, blocked=blocked)


def unblock(blocker: str, blocked: str) -> None:
    Block.objects.filter(blocker_id=UUID(blocker), blocked_id=UUID(blocked)).delete()


def keeps_apart(player: str, others: Collection[str]) -> bool:
    """Whether there is a block, either way, between the player and any of the others."""
    return bool(others and store.blockers([player], others))
