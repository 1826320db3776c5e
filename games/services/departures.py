"""Take a copy of an account, or delete it."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import chain

from django.db import transaction
from django.db.models import Exists, OuterRef

from accounts import holdings
from accounts.models import Device, Player
from accounts.services import erasure, passwords
from common import limits, tasks, times
from games import models
from games.engine import decide, lobby
from games.engine.draft import Draft
from games.engine.events import Json
from games.services import commands, queries
from games.services.commands import Sender

GUEST_LIFETIME = timedelta(days=30)


def export(player: Player) -> Json:
    """Whole, in memory."""
    parts = export_in_batches(player).items()
    return {name: [*chain.from_iterable(part)] if isinstance(part, Iterator) else part for name, part in parts}


def export_in_batches(player: Player) -> Json:
    """For `views.streamed`."""
    limits.EXPORTS.hit(str(player.id))
    return holdings.export(player)


def delete(player: str, checked: Player | None = None) -> None:
    """The account goes last, so that a call which is cut off can simply be made again.

    `checked` is the player as they were when their password allowed this. A reset since then saves the account.
    """
    _quit_matches(player)
    with transaction.atomic():
        if checked and not passwords.is_current(checked, lock=True) and Player.objects.filter(id=player).exists():
            raise passwords.WrongPassword
        erasure.erase(player)


def finish_deletions() -> None:
    """A request that raced a deletion may have joined a match, or left a row behind."""
    lately = Player._base_manager.filter(deleted_at__gte=times.now() - timedelta(minutes=10))
    for player in map(str, lately.values_list("id", flat=True)):
        with tasks.surviving(f"Finishing the deletion of {player}"):
            delete(player)


def remove_idle_guests() -> None:
    long_ago = times.now() - GUEST_LIFETIME
    played = Exists(models.Participant.objects.filter(player=OuterRef("pk")))
    seen = Exists(Device.objects.filter(player=OuterRef("pk"), last_seen__gt=long_ago))
    idle = Player.objects.filter(~played, ~seen, is_guest=True, created_at__lte=long_ago)
    # One with a confirmed address can sign in by it, and so has more to lose than a token.
    idle = idle.filter(email_confirmed=False)
    for guest in list(idle.values_list("id", flat=True)):
        with tasks.surviving(f"Removing the guest {guest}"), transaction.atomic():
            # They may have come back since the list was made.
            if found := idle.select_for_update().filter(id=guest).first():
                erasure.erase(str(guest))
                models.Standing.objects.filter(player_id=guest).delete()
                found.delete()


def _quit_matches(player: str) -> None:
    def quit_match(draft: Draft) -> None:
        match = draft.match
        if match.status == "waiting" and player in match.members:
            draft.add(lobby.leave(match, player, draft.secret))
        elif match.status == "playing" and match.moved_by(player):
            draft.add(decide.resign(match, player))

    for match in queries.unfinished(player):
        commands.change(match.id, quit_match, Sender(player))
