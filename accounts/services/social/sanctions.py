"""Ban a player, and lift a ban."""

from datetime import datetime

from django.db import transaction

from accounts import signals
from accounts.models import Player
from accounts.services.auth import devices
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
