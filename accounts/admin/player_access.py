"""The actions that let someone into an account, or into the admin."""

from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.models import Player
from accounts.services import staff
from common.admin.actions import staff_action
from common.admin.base import StaffAdmin
from common.admin.staff_log import Change


class AccessActions(StaffAdmin):
    @staff_action(
        _("Make a moderator"),
        _("They can sign in here with their username and password, and do the daily work."),
        staff.SUPERUSER,
        fits=lambda player: not player.is_staff,
        check=lambda user, player: staff.check_can_sign_in(player),
    )
    def appoint(self, request: HttpRequest, player: Player, reason: str) -> list[Change]:
        staff.appoint(player)
        return [(_("account"), staff.role_of(player), _("moderator"))]

    @staff_action(
        _("Remove from the staff"),
        _("They become an ordinary player."),
        staff.SUPERUSER,
        fits=lambda player: player.is_staff,
        check=staff.check_authority,
    )
    def dismiss(self, request: HttpRequest, player: Player, reason: str) -> list[Change]:
        staff.dismiss(player)
        return [(_("account"), staff.role_of(player), _("player"))]
