"""Blocks, reports, bans and forced renames."""

import secrets
from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.utils import translation
from django.utils.translation import gettext_noop

from accounts import signals
from accounts.models import Block, Player, Report
from accounts.services.auth import devices
from accounts.services.auth.signin import plain_name
from accounts.services.social import friends
from common import limits, times
from common.errors import Invalid, NotFound


def block(blocker: str, blocked: str) -> None:
    if blocker == blocked:
        raise Invalid({"player": [gettext_noop("This cannot be yourself.")]})
    with transaction.atomic():
        if blocked not in friends.lock(blocker, blocked):
            raise NotFound
        Block.objects.get_or_create(blocker_id=UUID(blocker), blocked_id=UUID(blocked))
        friends.end(blocker, blocked)
        signals.blocked.send(Block, blocker=blocker, blocked=blocked)


def unblock(blocker: str, blocked: str) -> None:
    Block.objects.filter(blocker_id=UUID(blocker), blocked_id=UUID(blocked)).delete()


def keeps_apart(player: str, others: Collection[str]) -> bool:
    """Whether there is a block, either way, between the player and any of the others."""
    either_way = Q(blocker_id=player, blocked_id__in=others) | Q(blocked_id=player, blocker_id__in=others)
    return bool(others) and Block.objects.filter(either_way).exists()


def report(reporter: str, player: str, reason: str, match: str | None = None, text: str = "") -> Report:
    limits.REPORTS.hit(reporter)
    if reporter == player:
        raise Invalid({"player": [gettext_noop("This cannot be yourself.")]})
    if not Player.objects.filter(id=player).exists():
        raise Invalid({"player": [gettext_noop("There is no such player.")]})
    return Report.objects.create(reporter_id=reporter, player_id=player, reason=reason, match_id=match, text=text)


@transaction.atomic
def ban(player: Player, reason: str, until: datetime | None) -> None:
    Player.objects.filter(id=player.id).update(banned_at=times.now(), banned_until=until, ban_reason=reason)
    devices.recheck(player.devices.all())
    signals.banned.send(Player, player=str(player.id))


def unban(player: Player) -> None:
    Player.objects.filter(id=player.id).update(banned_at=None, banned_until=None, ban_reason="")


@transaction.atomic
def rename(player: Player, name: str | None, username_too: bool) -> None:
    for locked in Player.objects.select_for_update(no_key=True).filter(id=player.id):
        with translation.override(locked.language):
            locked.name, locked.chose_name = name or plain_name(locked.is_guest), bool(name)
        if username_too and locked.username:
            locked.username = f"player-{secrets.token_hex(5)}"
        locked.save()
