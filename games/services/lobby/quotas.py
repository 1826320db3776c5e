"""How many matches one account may have going."""

from django.conf import settings
from django.db.models import Exists, OuterRef

from common import limits
from common.errors import RateLimited, gettext_noop
from games import models
from games.engine.state import UNFINISHED
from games.store import lookups


def check_room(player: str) -> None:
    if not settings.RATE_LIMITS or lookups.count_unfinished(player) < limits.UNFINISHED_MATCHES:
        return
    unfinished = models.Participant.objects.filter(player_id=player, status__in=UNFINISHED)
    # The host of a rematch that another has offered has not agreed to it yet.
    held = Exists(models.HeldSeat.objects.filter(player_id=player, match_id=OuterRef("match_id")))
    if unfinished.exclude(held).count() >= limits.UNFINISHED_MATCHES:
        detail = gettext_noop("You have %(most)s unfinished matches. Finish, leave or resign one first.")
        raise RateLimited(limits.MINUTE, detail, most=limits.UNFINISHED_MATCHES)
