"""Remember who lately asked, challenged or declined whom, for the limits that last a day."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Literal
from uuid import UUID

from accounts.notices.models import Interaction
from common import times
from common.db import sql
from common.runtime.jobs.kinds import Steps, delete_in_steps, periodic

Kind = Literal["friend_request", "challenge", "challenge_declined"]
DAY = timedelta(days=1)


def record(kind: Kind, player: str, recipients: Iterable[str]) -> None:
    row = {"kind": kind, "player_id": UUID(player), "created_at": times.now()}
    sql.insert(Interaction, [row | {"recipient_id": UUID(recipient)} for recipient in recipients])


def latest(kind: Kind, player: str, since: datetime) -> dict[str, datetime]:
    """When the player last did this to each recipient."""
    rows = Interaction.objects.filter(player_id=player, kind=kind, created_at__gt=since).order_by("created_at")
    return {str(recipient): at for recipient, at in rows.values_list("recipient_id", "created_at")}


@periodic("old_interactions", every=timedelta(hours=1))
def drop_old() -> Steps:
    """Delete what no limit counts any more. A push may wait for a day, and then looks at the day before it."""
    return delete_in_steps(Interaction.objects.filter(created_at__lte=times.now() - 2 * DAY))
