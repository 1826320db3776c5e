"""What staff see of players."""

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.admin import conduct
from accounts.models import ERASED_NAME, Player
from accounts.services import staff
from common.admin.base import as_id
from games.admin import player_parts
from games.services import present, queries
from games.services.stats import profiles

LATEST = 10


class BanFilter(admin.SimpleListFilter):
    title, parameter_name = _("ban"), "banned"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("now", _("Banned now"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset & Player.objects.banned() if self.value() else queryset


class PlayerScreen(conduct.ConductPage):
    change_form_template = "admin/accounts/player/screen.html"
    list_display = ["name", "username", "email", "kind", "played", "rating", "created_at"]
    list_filter = [BanFilter, "is_guest", "is_staff", "created_at"]
    list_select_related = ["standing"]
    ordering = ["-created_at", "-id"]
    search_help_text = _("A name, username, email, friend code or id.")
    fields = ["id", "username", "code", ("email", "email_confirmed"), "new_email", "kind", "language", "created_at"]

    def search(self, term: str) -> Q:
        return Q(id__in=Player.objects.search(term))

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        """Show a short page for an erased player, to whom the log and old rows still link."""
        erased = (key := as_id(object_id)) and Player._base_manager.filter(id=key, deleted_at__isnull=False).first()
        if not erased or not self.has_view_permission(request):
            return super().change_view(request, object_id, *args, **kwargs)
        context = self.admin_site.each_context(request) | {"title": gettext(ERASED_NAME), "erased": erased}
        return TemplateResponse(request, "admin/accounts/player/erased.html", context)

    def screen(self, request: HttpRequest, row: Player) -> dict[str, Any]:
        theirs = queries.participations(str(row.id), None).order_by("-created_at", "-match_id")
        rows = {str(participation.match_id): participation.match for participation in theirs[:LATEST]}
        latest = present.show_many(queries.matches_of([*rows.values()]))
        reports = staff.reports_for(request.user).filter(player=row)
        return profiles.statistics(row) | {
            "matches": [(rows[shown["id"]], shown, _has_won(row, shown)) for shown in latest],
            "match_count": theirs.count(),
            "reports": reports.select_related("player").order_by("-created_at")[:LATEST],
            "report_count": reports.count(),
            "shows_conduct": conduct.may_read(request.user, row),
            "parts": player_parts.shown_to(request.user, row),
        }

    @admin.display(description=_("kind"))
    def kind(self, player: Player) -> str:
        if player.is_banned:
            return gettext("banned")
        return gettext("staff") if player.is_staff else gettext("guest") if player.is_guest else gettext("member")

    @admin.display(description=_("matches"))
    def played(self, player: Player) -> int:
        return profiles.statistics(player)["stats"]["matches"]

    @admin.display(description=_("rating"))
    def rating(self, player: Player) -> int | None:
        return profiles.statistics(player)["rating"]


def _has_won(player: Player, match: dict[str, Any]) -> bool:
    if match["status"] != "finished" or present.hidden_from_staff(match):
        return False
    return any(
        seat["player"] == str(player.id) for seat in match["seats"] if seat["seat"] in match["result"]["winners"]
    )
