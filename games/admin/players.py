from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from accounts.api.shapes import ProfileChange
from accounts.models import ERASED_NAME, Device, Player
from accounts.services import conduct, devices, staff
from common import times
from common.admin import ReadOnly, StaffAdmin
from common.api.parsing import validate
from common.api.views import as_file, streamed
from common.errors import Problem
from common.staff_actions import ReasonForm, staff_action
from games.services import departures, players, present, queries

MODERATE = "accounts.moderate_player"
# No such permission exists, so only a superuser has it.
SUPERUSER = "accounts.superuser"


class BanForm(ReasonForm):
    days = forms.IntegerField(
        label=_("Days"),
        required=False,
        min_value=1,
        max_value=3650,
        help_text=_("Leave it empty for a ban with no end."),
    )


class RenameForm(ReasonForm):
    name = forms.CharField(
        label=_("New name"), required=False, max_length=40, help_text=_("Leave it empty for a name like “Player 1234”.")
    )
    username_too = forms.BooleanField(
        label=_("Replace the username too"),
        required=False,
        help_text=_("A player with no confirmed address needs to know it to sign in. Their devices stay signed in."),
    )


class BanFilter(admin.SimpleListFilter):
    title, parameter_name = _("ban"), "banned"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("now", _("Banned now"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset & Player.objects.banned() if self.value() else queryset


class DeviceInline(ReadOnly, admin.TabularInline):
    model = Device
    fields = readonly_fields = ("name", "created_at", "last_seen")
    ordering = ["-last_seen"]


def _check_authority(request: Any, player: Player) -> None:
    if player == request.user:
        raise Problem(gettext_noop("You cannot do this to your own account."))
    if player.is_staff and not request.user.is_superuser:
        raise Problem(gettext_noop("Only a superuser can do this to a staff member."))


@admin.register(Player)
class PlayerAdmin(ReadOnly, StaffAdmin):
    change_form_template = "admin/accounts/player/screen.html"
    list_display = ["name", "username", "email", "kind", "played", "rating", "created_at"]
    list_filter = [BanFilter, "is_guest", "is_staff", "created_at"]
    list_select_related = ["standing"]
    ordering = ["-created_at", "-id"]
    search_fields = ["id"]
    search_help_text = _("A name, username, email or id.")
    fields = ["id", "username", ("email", "email_confirmed"), "kind", "language", "created_at"]
    inlines = [DeviceInline]
    actions = ["ban", "unban", "rename", "sign_out", "export", "erase", "appoint", "dismiss"]

    def search(self, term: str) -> Q:
        return Q(id__in=Player.objects.search(term))

    def screen(self, request: HttpRequest, row: Player) -> dict[str, Any]:
        latest = queries.participations(str(row.id), None).order_by("-created_at", "-match_id")[:10]
        rows = {str(participation.match_id): participation.match for participation in latest}
        matches = [(rows[shown["id"]], shown) for shown in present.show_many(queries.matches_of([*rows.values()]))]
        return players.statistics(row) | {"matches": matches, "reports": row.reports.order_by("-created_at")[:10]}

    @admin.display(description=_("kind"))
    def kind(self, player: Player) -> str:
        if player.is_banned:
            return gettext("banned")
        return gettext("staff") if player.is_staff else gettext("guest") if player.is_guest else gettext("member")

    @admin.display(description=_("matches"))
    def played(self, player: Player) -> int:
        return players.statistics(player)["stats"]["matches"]

    @admin.display(description=_("rating"))
    def rating(self, player: Player) -> int | None:
        return players.statistics(player)["rating"]

    @staff_action(
        _("Ban"),
        _("They are disconnected, and can only see, export or delete their account. They are shown the reason."),
        MODERATE,
        form=BanForm,
    )
    def ban(self, request: HttpRequest, player: Player, reason: str, days: int | None) -> None:
        _check_authority(request, player)
        conduct.ban(player, reason, times.now() + timedelta(days=days) if days else None)

    @staff_action(_("Unban"), _("They can play again at once."), MODERATE, fits=lambda player: player.is_banned)
    def unban(self, request: HttpRequest, player: Player, reason: str) -> None:
        _check_authority(request, player)
        conduct.unban(player)

    @staff_action(_("Rename"), _("The new name shows in all their matches."), MODERATE, form=RenameForm)
    def rename(self, request: HttpRequest, player: Player, reason: str, name: str, username_too: bool) -> None:
        _check_authority(request, player)
        conduct.rename(player, validate(ProfileChange, {"name": name})["name"] if name else None, username_too)

    @staff_action(
        _("Sign out everywhere"), _("Every device's token is revoked. A guest cannot sign in again."), MODERATE
    )
    def sign_out(self, request: HttpRequest, player: Player, reason: str) -> None:
        _check_authority(request, player)
        devices.revoke(player.devices.all())
        staff.end_sessions(player)

    @staff_action(_("Export"), _("You get a file with everything held about them."), "accounts.export_player", most=1)
    def export(self, request: HttpRequest, player: Player, reason: str) -> HttpResponseBase:
        return as_file(streamed(departures.export_in_batches(player)), f"{player.id}.json")

    @staff_action(
        _("Erase"),
        _("Their matches are resigned and their personal data is erased, for good. Do not name them in the reason."),
        "accounts.erase_player",
    )
    def erase(self, request: HttpRequest, player: Player, reason: str) -> None:
        _check_authority(request, player)
        departures.delete(str(player.id))
        player.name = ERASED_NAME  # as the log will call them

    @staff_action(
        _("Make a moderator"),
        _("They can sign in here with their username and password, and do the daily work."),
        SUPERUSER,
        fits=lambda player: bool(player.username) and not player.is_staff,
    )
    def appoint(self, request: HttpRequest, player: Player, reason: str) -> None:
        staff.appoint(player)

    @staff_action(
        _("Remove from the staff"), _("They become an ordinary player."), SUPERUSER, fits=lambda player: player.is_staff
    )
    def dismiss(self, request: HttpRequest, player: Player, reason: str) -> None:
        _check_authority(request, player)
        staff.dismiss(player)
