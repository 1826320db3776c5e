"""What this app, and the libraries that it signs people in with, hold about a player."""

from typing import Any

from axes.models import AccessAttempt, AccessFailureLog, AccessLog
from django.contrib.admin.models import LogEntry
from django.contrib.sessions.models import Session
from django.db.models import Q
from django_otp.plugins.otp_totp.models import TOTPDevice

from accounts import holdings, present
from accounts.holdings import Holding
from accounts.models import ERASED_NAME, Block, Device, Identity, Letter, MailToken, Player, Report
from accounts.services import devices, erasure, staff
from common.times import stamp

Json = dict[str, Any]
_SIGN_IN_LOGS = (AccessAttempt, AccessFailureLog, AccessLog)


def _export_account(player: Player) -> Json:
    ban = {"reason": player.ban_reason, "until": player.banned_until and stamp(player.banned_until)}
    return {
        "player": present.private(player),
        "created_at": stamp(player.created_at),
        "ban": ban if player.banned_at else None,
    }


def _export_devices(player: Player) -> Json:
    return {
        "devices": [
            {
                "id": str(row.id),
                "name": row.name,
                "created_at": stamp(row.created_at),
                "last_seen": stamp(row.last_seen),
                "push_token": row.push_token or None,
            }
            for row in player.devices.order_by("created_at")
        ]
    }


def _erase_from_the_log(player: Player) -> None:
    # Only the first time: the entry about the erasure itself comes after it, and keeps its reason.
    if player.deleted_at is None:
        LogEntry.objects.filter(object_id=str(player.id)).update(object_repr=ERASED_NAME)
        reports = player.reports.all() | player.reports_made.all()
        erasure.forget_reasons([player.id, *reports.values_list("id", flat=True)])


def _erase_staff_access(player: Player) -> None:
    for model in _SIGN_IN_LOGS:
        model.objects.filter(username__in=filter(None, [player.username_key, player.email_key])).delete()
    TOTPDevice.objects.filter(user=player).delete()
    player.groups.clear()
    player.user_permissions.clear()
    if player.last_login:
        staff.end_sessions(player)


def _erase_mail(player: Player) -> None:
    player.mail_tokens.all().delete()
    Letter.objects.filter(Q(player=player) | Q(email_key=player.email_key, player=None)).delete()


def _erase_reports(player: Player) -> None:
    player.reports.all().delete()
    player.reports_made.update(reporter=None, text="")


holdings.register(
    "accounts",
    [
        Holding([Player], export=_export_account, erase="`erasure.erase` empties the row, after all the rest."),
        # Before the reports, by which it finds its entries.
        Holding([LogEntry], export="These are the staff's words.", erase=_erase_from_the_log),
        Holding(
            [*_SIGN_IN_LOGS, TOTPDevice, Session, Player.groups.through, Player.user_permissions.through],
            export="These guard the admin, and some are secrets.",
            erase=_erase_staff_access,
        ),
        Holding([Device], export=_export_devices, erase=lambda player: devices.revoke(player.devices.all())),
        Holding(
            [Identity],
            export=lambda player: {"identities": list(player.identities.values("issuer", "subject"))},
            erase=lambda player: player.identities.all().delete(),
        ),
        Holding([Letter, MailToken], export="These last days at most, and repeat the address.", erase=_erase_mail),
        Holding(
            [Block],
            # Not who has blocked them, which nothing may reveal.
            export=lambda player: {"blocks": [*map(str, player.blocks.values_list("blocked_id", flat=True))]},
            erase=lambda player: Block.objects.filter(Q(blocker=player) | Q(blocked=player)).delete(),
        ),
        Holding(
            [Report],
            # Not the reports about them, which are other people's words.
            export=lambda player: {"reports": [*map(present.report, player.reports_made.order_by("created_at"))]},
            erase=_erase_reports,
        ),
    ],
)
