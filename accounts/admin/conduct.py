"""One page for a player's conduct: the reports about them and by them, and what staff have done to them."""

from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.core.exceptions import PermissionDenied
from django.core.paginator import Page, Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path
from django.utils import translation
from django.utils.translation import gettext

from accounts.models import Player, Report
from accounts.services import staff
from common.admin import staff_log
from common.admin.base import READ_THE_LOG, StaffAdmin

PAGE = 25
# The actions that a moderator may read about. The rest of the log is for superusers.
_SHOWN = (
    *("Ban", "Unban", "Rename", "Send a message", "Sign out everywhere"),
    *("Send a password reset", "Make a recovery link"),
)


class ConductPage(StaffAdmin):
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.conduct)
        return [path("<uuid:id>/conduct/", view, name="accounts_player_conduct"), *super().get_urls()]

    def history_view(self, request: HttpRequest, object_id: str, extra_context: dict[str, Any] | None = None) -> Any:
        if request.user.has_perm(READ_THE_LOG):
            return super().history_view(request, object_id, extra_context)
        return redirect("../conduct/")

    def conduct(self, request: HttpRequest, id: Any) -> HttpResponse:
        if (player := Player.objects.filter(id=id).first()) is None:
            return redirect("admin:accounts_player_change", id)
        if not may_read(request.user, player):
            raise PermissionDenied
        reports = staff.reports_for(request.user).select_related("player", "reporter").order_by("-created_at", "id")
        about, by = (
            _with_closings(_page(request, side, reports.filter(**{side: player}))) for side in ("player", "reporter")
        )
        actions = _page(request, "actions", _actions_on(player))
        shown = {
            "title": gettext("Conduct of %(name)s") % {"name": player.name},
            "opts": self.opts,
            "player": player,
            "about": about,
            "by": by,
            "actions": actions,
            "entries": [
                (entry.action_time, staff.name_and_code(entry.user), staff_log.worded(entry)) for entry in actions
            ],
        }
        return render(request, "admin/accounts/player/conduct.html", self.admin_site.each_context(request) | shown)


def may_read(user: Any, player: Player) -> bool:
    """Reasons may name a reporter, so a staff member's conduct is not for their colleagues, or for themselves."""
    return user.is_superuser or (
        not player.is_staff and user.has_perms(["accounts.view_player", "accounts.view_report"])
    )


def closings(reports: Iterable[Report]) -> dict[str, str]:
    """Who closed each report and why, by its id."""
    entries = LogEntry.objects.filter(object_id__in=[str(report.id) for report in reports if report.closed_at])
    return {
        str(entry.object_id): ": ".join(filter(None, [staff.name_and_code(entry.user), staff_log.read(entry)[2]]))
        for entry in entries.select_related("user").order_by("id")
    }


def _page(request: HttpRequest, parameter: str, rows: QuerySet) -> Page:
    return Paginator(rows, PAGE).get_page(request.GET.get(parameter))


def _with_closings(page: Page) -> Page:
    found = closings(page)
    for report in page:
        report.closing = found.get(str(report.id))
    return page


def _actions_on(player: Player) -> QuerySet[LogEntry]:
    """A database of format 1 names each action in the language of whoever did it."""
    wanted = Q()
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            for action in map(gettext, _SHOWN):
                wanted |= Q(change_message__startswith=f"{action}:")
    return LogEntry.objects.filter(wanted, object_id=str(player.id)).select_related("user").order_by("-id")
