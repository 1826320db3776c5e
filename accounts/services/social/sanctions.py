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
from accounts.services.names import removed_names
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
    """The old name is taken to be offensive, unless the new one holds it or the player is on the staff."""
    locked = Player.objects.select_for_update(no_key=True).get(id=player.id)
    with changes.watching(locked), translation.override(locked.language):
        is_removed = not locked.is_staff and not (name and removed_names.holds(name, [locked.name]))
        removed = [locked.name] if is_removed else []
        username = None if locked.former_username else locked.username
        if replaces_username := bool(username and (username_too or removed_names.holds(username, removed))):
            removed.append(str(username))
            locked.former_username, locked.username = locked.username_spelling, f"player-{secrets.token_hex(5)}"
        locked.name, locked.chose_name = name or plain_name(locked.is_guest), bool(name)
        removed_names.add(locked, removed)
        locked.save()
    if removed or locked.name != player.name:
        signals.renamed.send(Player, player=str(player.id), username_too=replaces_username)
