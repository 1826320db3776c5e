"""What the staff do to a player: bans and forced renames."""

import secrets
from datetime import datetime

from django.db import transaction
from django.utils import translation

from accounts import signals
from accounts.models import Player
from accounts.services import changes
from accounts.services.auth import devices
from accounts.services.auth.signin import plain_name
from common import times


@transaction.atomic
def ban(player: Player, reason: str, until: datetime | None) -> None:
    Player.objects.filter(id=player.id).update(banned_at=times.now(), banned_until=until, ban_reason=reason)
    devices.recheck(player.devices.all())
    signals.banned.send(Player, player=str(player.id), until=until)


@transaction.atomic
def unban(player: Player) -> None:
    if Player.objects.banned().filter(id=player.id).update(banned_at=None, banned_until=None, ban_reason=""):
        signals.unbanned.send(Player, player=str(player.id))


@transaction.atomic
def rename(player: Player, name: str | None, username_too: bool) -> None:
    for locked in Player.objects.select_for_update(no_key=True).filter(id=player.id):
        with changes.watching(locked), translation.override(locked.language):
            locked.name, locked.chose_name = name or plain_name(locked.is_guest), bool(name)
            if username_too and locked.username:
                locked.username = f"player-{secrets.token_hex(5)}"
            locked.save()
