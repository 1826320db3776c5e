"""Reports, by which a player tells the staff about another."""

from django.db import transaction
from django.utils.translation import gettext_noop

from accounts import signals
from accounts.models import Player, Report
from common import limits, times
from common.errors import Invalid


def report(reporter: str, player: str, reason: str, match: str | None = None, text: str = "") -> Report:
    limits.REPORTS.hit(reporter)
    if reporter == player:
        raise Invalid({"player": [gettext_noop("This cannot be yourself.")]})
    if not (called := Player.objects.filter(id=player).values("name", "username").first()):
        raise Invalid({"player": [gettext_noop("There is no such player.")]})
    with transaction.atomic():
        made = Report.objects.create(
            reporter_id=reporter, player_id=player, reason=reason, match_id=match, text=text, **called
        )
        signals.reported.send(Report, report=str(made.id), player=player)
    return made


@transaction.atomic
def close(report: Report) -> None:
    if Report.objects.filter(id=report.id, closed_at=None).update(closed_at=times.now()) and report.reporter_id:
        signals.report_closed.send(Report, reporter=str(report.reporter_id))
