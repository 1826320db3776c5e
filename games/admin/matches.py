from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.admin.options import get_content_type_for_model
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import Player
from accounts.services import staff
from common.admin import staff_log
from common.admin.actions import staff_action
from common.admin.confirmations import ReasonForm, ask, posted
from games import models
from games.admin import spreadsheet
from games.admin.match_screen import MatchScreen
from games.engine.state import UNFINISHED
from games.models.derived import Status
from games.services.play import moderation

MODERATE = "games.moderate_match"
_NAMED = 4
# Each words what else a staff member may gain from the fate of a match, if anything. Contests add theirs.
other_conflicts: list[Callable[[Player, models.Match], str | None]] = []


def _change_of_status(row: models.Match, status: Status) -> list[staff_log.Change]:
    return [(_("status"), Status(row.status).label, status.label)]


@admin.register(models.Match)
class MatchAdmin(MatchScreen):
    actions = ["cancel", "void", "export"]
    described_with = ("participants__player",)

    def describe(self, row: models.Match) -> str:
        people = sorted(row.participants.all(), key=lambda one: one.seat or 0)
        names = [staff.name_and_code(one.player) for one in people[:_NAMED]] + ["…"] * (len(people) > _NAMED)
        # An id begins with its time, so it is the end that tells two matches of one minute apart.
        parts = [", ".join(names), row.get_kind_display(), staff_log.minute(row.created_at), f"…{str(row.id)[-6:]}"]
        return " · ".join(filter(None, parts))

    def conflict(self, user: Player, row: models.Match) -> str | None:
        if row.participants.filter(player=user).exists():
            return gettext("This is a match of your own.")
        return next(filter(None, (conflict(user, row) for conflict in other_conflicts)), None)

    @staff_action(
        _("Cancel the match"),
        _("It ends now with no result, and its players and spectators are told."),
        MODERATE,
        fits=lambda row: row.status in UNFINISHED,
    )
    def cancel(self, request: HttpRequest, row: models.Match, reason: str) -> list[staff_log.Change]:
        moderation.cancel(str(row.id))
        return _change_of_status(row, Status.CANCELLED)

    @staff_action(
        _("Void the match"),
        _("It is struck from all statistics and standings, and ratings are worked out again. This cannot be undone."),
        MODERATE,
        fits=lambda row: row.status == "finished",
    )
    def void(self, request: HttpRequest, row: models.Match, reason: str) -> list[staff_log.Change]:
        moderation.void(str(row.id))
        return _change_of_status(row, Status.VOIDED)

    @admin.action(description=_("Export as CSV"))
    def export(self, request: Any, rows: QuerySet) -> HttpResponseBase | None:
        label, effect = _("Export as CSV"), gettext("You get a file with a line for each seat.")
        if not rows.exists():
            self.message_user(request, gettext("Nothing was done: there is no such row any more."), messages.WARNING)
            return None
        if not (answer := posted(request, ReasonForm)).is_valid():
            return ask(self, request, rows, label, effect, answer)
        LogEntry.objects.create(
            user=request.user,
            content_type=get_content_type_for_model(models.Match),
            object_repr=f"{rows.count()} matches",
            action_flag=CHANGE,
            change_message=staff_log.message(label, answer.cleaned_data["reason"]),
        )
        return spreadsheet.download(rows)

    vars(export).update(needs="games.export_match", fits=lambda row: False)
