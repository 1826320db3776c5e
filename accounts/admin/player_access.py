"""The actions that let someone into an account, or into the admin."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from accounts.errors import MailOff
from accounts.models import Player
from accounts.services import staff
from accounts.services.auth import authenticators, recovery
from accounts.services.mail import mailer
from common.admin.actions import Result, staff_action
from common.admin.base import StaffAdmin
from common.admin.staff_log import Change
from common.errors import Problem


def _check_can_be_reset(user: Player, player: Player) -> None:
    staff.check_authority(user, player)
    if not settings.SENDS_MAIL:
        raise MailOff


def _check_is_no_staff(user: Player, player: Player) -> None:
    if player.is_staff:
        raise Problem(gettext_noop("A staff account cannot be handed over. Send a password reset instead."))


def _who_is_warned(player: Player) -> Iterator[str]:
    if not (player.confirmed_email and settings.SENDS_MAIL):
        yield gettext("No email can warn the owner. Be sure that you are talking to them.")


class AccessActions(StaffAdmin):
    @staff_action(
        _("Send a password reset"),
        _("A link goes to their confirmed email address, and works for an hour. Nothing changes until they use it."),
        "accounts.moderate_player",
        fits=lambda player: bool(player.confirmed_email),
        most=1,
        check=_check_can_be_reset,
    )
    def send_reset(self, request: HttpRequest, player: Player, reason: str) -> None:
        mailer.send_reset(player.confirmed_email)

    @staff_action(
        _("Make a recovery link"),
        _(
            "Whoever opens the link gets this account, and its other devices are signed out. Their confirmed email "
            "address is warned. Any earlier link stops working. Give as the reason how you know that it is theirs."
        ),
        "accounts.recover_player",
        most=1,
        check=_check_is_no_staff,
        warn=_who_is_warned,
    )
    def recover(self, request: HttpRequest, player: Player, reason: str) -> Result:
        advice = _("Give it only to the owner of the account. To cancel it, make another and give that to nobody.")
        return Result([], self._show_link(request, player, _("Recovery link"), advice, recovery.make_link(player)))

    @staff_action(
        _("Make a moderator"),
        _("They can do the daily work here. If signing in takes a one-time code, you get a link to pass on to them."),
        staff.SUPERUSER,
        most=1,
        fits=lambda player: not player.is_staff,
        check=lambda user, player: staff.check_can_sign_in(player),
    )
    def appoint(self, request: HttpRequest, player: Player, reason: str) -> Result:
        staff.appoint(player)
        recovery.cancel_link(player)
        changes = [(_("account"), staff.role_of(player), _("moderator"))]
        return Result(changes, self._show_enrolling_link(request, player) if settings.ADMIN_OTP else None)

    @staff_action(
        _("Reset the authenticator"),
        _("Their authenticator app stops working, and they are signed out of the admin. You get a link to pass on."),
        staff.SUPERUSER,
        fits=lambda player: player.is_staff and settings.ADMIN_OTP,
        most=1,
        check=staff.check_authority,
    )
    def reset_authenticator(self, request: HttpRequest, player: Player, reason: str) -> Result:
        return Result([], self._show_enrolling_link(request, player))

    @staff_action(
        _("Remove from the staff"),
        _("They become an ordinary player."),
        staff.SUPERUSER,
        fits=lambda player: player.is_staff,
        check=staff.check_authority,
    )
    def dismiss(self, request: HttpRequest, player: Player, reason: str) -> list[Change]:
        staff.dismiss(player)
        authenticators.remove(player)
        return [(_("account"), staff.role_of(player), _("player"))]

    def _show_enrolling_link(self, request: HttpRequest, player: Player) -> HttpResponse:
        advice = _(
            "They cannot sign in here until they open this link, give their password and set up the app. "
            "If the link is lost, “Reset the authenticator” makes another."
        )
        return self._show_link(request, player, _("Authenticator link"), advice, authenticators.make_link(player))

    def _show_link(self, request: HttpRequest, player: Player, title: Any, advice: Any, link: str) -> HttpResponse:
        """The link is in this answer alone. After a redirect it would have to be kept somewhere."""
        shown = {"title": title, "advice": advice, "link": link, "player": player, "opts": self.opts}
        return render(request, "admin/link_to_pass_on.html", self.admin_site.each_context(request) | shown)
