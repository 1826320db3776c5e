from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.text import Truncator
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from accounts.admin import conduct
from accounts.models import Player, Report
from accounts.services import staff
from accounts.services.social import reports
from common.admin import staff_log
from common.admin.actions import staff_action
from common.admin.base import StaffAdmin, as_id, link


class StateFilter(admin.SimpleListFilter):
    """The queue shows open reports, unless it is searched or asked for others."""

    title, parameter_name = _("state"), "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("closed", _("Closed")), ("all", _("All"))]

    def choices(self, changelist: Any) -> Iterator[Any]:
        default, *others = super().choices(changelist)
        return iter([{**default, "display": _("Open")}, *others])

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        if self.value() == "all" or (request.GET.get("q") and not self.value()):
            return queryset
        return queryset.filter(closed_at__isnull=self.value() != "closed")


@admin.register(Report)
class ReportAdmin(StaffAdmin):
    list_display = ["created_at", "about", "called", "reason", "summary", "in_match", "made_by", "closed_at"]
    list_filter = [StateFilter, "reason"]
    described_with = ("player", "reporter")
    unfiltered = {"state": ["all"]}
    list_select_related = ["player", "reporter"]
    ordering = ["created_at", "id"]
    search_help_text = _("The id of a report or a match, or the reported player.")
    fields = ["about", "called", "reason", "whole_text", "in_match", "made_by", "created_at", "closed_at", "closing"]
    actions = ["close"]

    def get_queryset(self, request: Any) -> QuerySet:
        return staff.reports_for(request.user)

    def describe(self, row: Report) -> str:
        told = gettext("About %(player)s, by %(reporter)s") % {
            "player": staff.name_and_code(row.player),
            "reporter": staff.name_and_code(row.reporter) if row.reporter else gettext("Deleted player"),
        }
        return f"{told} · {row.get_reason_display()} · {staff_log.minute(row.created_at)}"

    def conflict(self, user: Player, row: Report) -> str | None:
        if row.player_id == user.id:
            return gettext("This report is about you.")
        return gettext("You made this report.") if row.reporter_id == user.id else None

    def gone(self, count: int) -> str:
        told = ngettext(
            "%(count)s report that you chose went with its player's account, or is about you and so is left to others.",
            "%(count)s reports that you chose went with their accounts, or are about you and so are left to others.",
            count,
        )
        return told % {"count": count}

    def search(self, term: str) -> Q:
        about = Q(player__in=Player.objects.search(term))
        return about | Q(id=key) | Q(match_id=key) if (key := as_id(term)) else about

    @admin.display(description=_("player"))
    def about(self, report: Report) -> str:
        return link("accounts_player", report.player_id, staff.name_and_code(report.player))

    @admin.display(description=_("name when reported"))
    def called(self, report: Report) -> str:
        return report.called or self.get_empty_value_display()

    @admin.display(description=_("closed by, and why"))
    def closing(self, report: Report) -> str:
        return conduct.closings([report]).get(str(report.id)) or self.get_empty_value_display()

    @admin.display(description=_("reporter"))
    def made_by(self, report: Report) -> str:
        if report.reporter is None:
            return gettext("Deleted player")
        return link("accounts_player", report.reporter_id, staff.name_and_code(report.reporter))

    @admin.display(description=_("match"))
    def in_match(self, report: Report) -> str:
        if not report.match_id:
            return self.get_empty_value_display()
        return link("games_match", report.match_id, _("See the match"))

    @admin.display(description=_("text"))
    def summary(self, report: Report) -> str:
        return Truncator(self.whole_text(report)).chars(80)

    @admin.display(description=_("text"))
    def whole_text(self, report: Report) -> str:
        return report.text if report.reporter_id else gettext("Any text was erased with the reporter's account.")

    @staff_action(
        _("Close the report"),
        _("It leaves the queue, and whoever made it is told so, but not why. Nothing happens to the player."),
        "accounts.close_report",
        fits=lambda report: report.closed_at is None,
    )
    def close(self, request: HttpRequest, report: Report, reason: str) -> list[staff_log.Change]:
        reports.close(report)
        return [(_("state"), _("Open"), _("Closed"))]
