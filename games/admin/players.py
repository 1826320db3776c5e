from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from typing import Any

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.http import HttpRequest
from django.utils import translation
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from accounts import data_registry
from accounts.admin.player_access import AccessActions
from accounts.api.bodies import ProfileChange
from accounts.models import ERASED_NAME, Player
from accounts.notices import dispatch
from accounts.notices.notice import Notice
from accounts.services import staff
from accounts.services.auth import devices, recovery
from accounts.services.names import impersonation, name_checks
from accounts.services.social import renaming, sanctions
from common import times
from common.admin import staff_log
from common.admin.actions import Result, staff_action
from common.admin.staff_log import Change
from common.api.parsing import validate
from common.api.views import as_file, streamed
from games.admin.player_forms import BanForm, MessageForm, RenameForm
from games.admin.player_screen import PlayerScreen
from games.models import Participant
from games.services.account import deletion

# Each words what else a staff member may gain from the fate of a player, if anything. Contests add theirs.
other_conflicts: list[Callable[[Player, Player], str | None]] = []


# What a moderator may do to a player.
_moderation = partial(staff_action, needs="accounts.moderate_player", check=staff.check_authority)


def _ban_of(player: Player) -> Any:
    return (player.banned_until or _("no end")) if player.is_banned else None


def ban_changes(before: Player) -> list[Change]:
    after = Player.objects.get(id=before.id)
    reasons = [player.ban_reason if player.is_banned else None for player in (before, after)]
    return [(_("banned until"), _ban_of(before), _ban_of(after)), (_("told to the player"), *reasons)]


def _present_ban(player: Player) -> Iterator[str]:
    if player.is_banned:
        if player.banned_until:
            told = gettext("Already banned from %(since)s until %(until)s, for “%(reason)s”. That ban will be gone.")
        else:
            told = gettext("Already banned since %(since)s, with no end, for “%(reason)s”. That ban will be gone.")
        since, until = (moment and staff_log.minute(moment) for moment in (player.banned_at, player.banned_until))
        yield told % {"since": since, "until": until, "reason": player.ban_reason}


def _lost_with(player: Player) -> Iterator[str]:
    if count := player.reports.filter(closed_at=None).count():
        told = ngettext("%(count)s open report about them goes.", "%(count)s open reports about them go.", count)
        yield told % {"count": count}
    if count := player.reports_made.filter(closed_at=None).count():
        told = ngettext(
            "%(count)s open report that they made stays in the queue, but loses its text. Read it first.",
            "%(count)s open reports that they made stay in the queue, but lose their text. Read them first.",
            count,
        )
        yield told % {"count": count}
    if player.is_staff or LogEntry.objects.filter(user=player).exists():
        yield gettext("They are or were on the staff. What they did and wrote stays in the log, under their id.")


def _as_a_reader(player: Player) -> Iterator[str]:
    yield gettext("Their language is %(language)s.") % {"language": player.get_language_display()}
    if player.is_banned:
        yield gettext("They are banned, so their app may not show the inbox until the ban ends.")


@admin.register(Player)
class PlayerAdmin(AccessActions, PlayerScreen):
    actions = [
        *("message", "ban", "unban", "rename", "sign_out", "send_reset", "recover"),
        *("export", "erase", "appoint", "reset_authenticator", "dismiss"),
    ]

    def describe(self, row: Player) -> str:
        if row.deleted_at:
            return staff.name_and_code(row)
        joined = gettext("joined %(date)s") % {"date": row.created_at.date().isoformat()}
        return " · ".join(filter(None, [staff.name_and_code(row), row.username, joined]))

    def conflict(self, user: Player, row: Player) -> str | None:
        if row == user:
            return None
        mine = Participant.objects.filter(player=user, status="playing").values("match_id")
        if Participant.objects.filter(player=row, status="playing", match_id__in=mine).exists():
            return gettext("You are playing a match against them.")
        return next(filter(None, (conflict(user, row) for conflict in other_conflicts)), None)

    @_moderation(
        _("Send a message"),
        _("It goes to their inbox, and to their devices that take pushes. They cannot answer, or see who wrote it."),
        form=MessageForm,
        most=1,
        warn=_as_a_reader,
    )
    def message(self, request: HttpRequest, player: Player, reason: str, text: str) -> list[Change]:
        dispatch.post([Notice("staff_message", str(player.id), times.now(), detail=text)])
        return [(_("message"), text)]

    @_moderation(
        _("Ban"),
        _("They leave or resign their matches, and can only see, export or delete their account."),
        form=BanForm,
        warn=_present_ban,
    )
    def ban(
        self, request: HttpRequest, player: Player, reason: str, explanation: str, days: int | None
    ) -> list[Change]:
        with translation.override(player.language):
            explanation = explanation or gettext("You broke the rules of the game.")
        sanctions.ban(player, explanation, times.now() + timedelta(days=days) if days else None)
        return ban_changes(player)

    @_moderation(_("Unban"), _("They can play again at once."), fits=lambda player: player.is_banned, warn=_present_ban)
    def unban(self, request: HttpRequest, player: Player, reason: str) -> list[Change]:
        sanctions.unban(player)
        return ban_changes(player)

    @_moderation(
        _("Rename"),
        _(
            "They are told, and cannot use the old name again. It is also removed from their username, their "
            "tournaments and their local seats. To undo this, rename them back."
        ),
        form=RenameForm,
    )
    def rename(
        self, request: HttpRequest, player: Player, reason: str, name: str, offensive: str, username_too: bool
    ) -> list[Change]:
        if name:
            name = validate(ProfileChange, {"name": name})["name"]
            name_checks.check({"name": name}, poses=None if player.is_staff else impersonation.as_a_person)
        renaming.rename(player, name, offensive, username_too)
        after = Player.objects.get(id=player.id)
        changes = [(_("name"), player.name, after.name), (_("username"), player.username, after.username)]
        return [*changes, (_("offensive part"), None, offensive or None)]

    @_moderation(
        _("Sign out everywhere"),
        _("All their devices are signed out, and any recovery link stops working. A guest cannot sign in again."),
    )
    def sign_out(self, request: HttpRequest, player: Player, reason: str) -> list[Change]:
        count = player.devices.count()
        devices.revoke(player.devices.all())
        staff.end_sessions(player)
        recovery.cancel_link(player)
        return [(_("devices"), count, 0)]

    @staff_action(
        _("Export"),
        _("You get a file with everything held about them, apart from their boards in contests that have not ended."),
        "accounts.export_player",
        most=1,
        repeatable=True,
    )
    def export(self, request: HttpRequest, player: Player, reason: str) -> Result:
        return Result([], as_file(streamed(data_registry.export(player, to_staff=True)), f"{player.id}.json"))

    @staff_action(
        _("Erase"),
        _(
            "Their matches are resigned. Their name, username, address, password, devices, friends and inbox are "
            "erased for good, with the reports about them and the text of those that they made. The log keeps what "
            "was done to them, but not why. What the staff wrote about others stays. "
            "Do not name them in the reason."
        ),
        "accounts.erase_player",
        check=staff.check_authority,
        warn=_lost_with,
    )
    def erase(self, request: HttpRequest, player: Player, reason: str) -> list[Change]:
        deletion.delete(str(player.id))
        player.name = ERASED_NAME  # as the log will call them
        return [(_("account"), staff.role_of(player), _("erased"))]
