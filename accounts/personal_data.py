"""What this app, and the libraries that it signs people in with, hold about a player."""

from typing import Any

from axes.models import AccessAttempt, AccessFailureLog, AccessLog
from django.contrib.admin.models import LogEntry
from django.contrib.sessions.models import Session
from django.db.models import Q
from django_otp.plugins.otp_totp.models import TOTPDevice

from accounts import data_registry, present
from accounts.data_registry import PersonalData
from accounts.models import (
    Block,
    Change,
    Device,
    Friendship,
    Identity,
    MailToken,
    OutgoingEmail,
    Player,
    Report,
    Revocation,
)
from accounts.services import erasure, staff
from accounts.services.auth import authenticators, devices, revocation
from accounts.services.names import removed_names
from accounts.services.social import friends
from common.runtime.jobs.models import Job
from common.text import lookalikes
from common.times import stamp

Json = dict[str, Any]
_SIGN_IN_LOGS = (AccessAttempt, AccessFailureLog, AccessLog)


def _export_account(player: Player) -> Json:
    return {
        "player": present.private(player),
        "created_at": stamp(player.created_at),
        "accepted_terms_at": player.accepted_terms_at and stamp(player.accepted_terms_at),
        "ban": present.ban(player) if player.banned_at else None,
        "removed_names": player.removed_names or [],
    }


def _export_devices(player: Player) -> Json:
    return {
        "devices": [
            {
                "id": str(row.id),
                "name": row.name,
                "created_at": stamp(row.created_at),
                "last_seen": stamp(row.last_seen),
                "push_token": row.push_address or row.push_token or None,
                "push_service": row.push_service,
                "pushed_at": row.pushed_at and stamp(row.pushed_at),
                "push_answer": row.push_answer,
            }
            for row in player.devices.order_by("created_at")
        ]
    }


def _export_identities(player: Player) -> Json:
    rows = player.identities.order_by("id")
    return {"identities": [{"issuer": row.issuer, "subject": row.subject} | present.identity(row) for row in rows]}


def _export_friends(player: Player) -> Json:
    rows = friends.of(str(player.id)).order_by("since")
    return {"friends": [{"player": str(row.other_id), "state": row.state, "since": stamp(row.since)} for row in rows]}


def _erase_from_the_log(player: Player) -> None:
    """`erasure.erase` sees to the entries about the player themselves. What they did as staff stays, under their id."""
    erasure.forget_reasons(player.reports.values_list("id", flat=True))
    erasure.forget_name(player, player.reports_made.values_list("id", flat=True))


def _erase_staff_access(player: Player) -> None:
    tried = [player.username_key, player.username_spelling, player.former_username]
    tried += [player.email_key, lookalikes.spelling(player.email)]
    for model in _SIGN_IN_LOGS:
        model.objects.filter(username__in=filter(None, tried)).delete()
    authenticators.remove(player)
    player.groups.clear()
    player.user_permissions.clear()
    if player.last_login:
        staff.end_sessions(player)


def _erase_mail(player: Player) -> None:
    player.mail_tokens.all().delete()
    OutgoingEmail.objects.filter(Q(player=player) | Q(email_key=player.email_key, player=None)).delete()


def _erase_reports(player: Player) -> None:
    player.reports.all().delete()
    player.reports_made.update(reporter=None, text="")


def _merge_removed_names(guest: Player, player: Player) -> None:
    """Otherwise the account keeps its own name and settings."""
    if guest.removed_names:
        removed_names.add(player, guest.removed_names)
        Player.objects.filter(id=player.id).update(removed_names=player.removed_names)


def _merge_blocks(guest: Player, player: Player) -> None:
    for block in Block.objects.filter(Q(blocker=guest) | Q(blocked=guest)):
        blocker, blocked = (player.id if side == guest.id else side for side in (block.blocker_id, block.blocked_id))
        if blocker != blocked:
            Block.objects.get_or_create(
                blocker_id=blocker, blocked_id=blocked, defaults={"created_at": block.created_at}
            )


def _merge_reports(guest: Player, player: Player) -> None:
    """One that either made about the other is left to the erasure."""
    guest.reports.exclude(reporter=player).update(player=player)
    guest.reports_made.exclude(player=player).update(reporter=player)


_WAYS_IN = "The account keeps its own ways in, and the guest's end."

data_registry.register(
    "accounts",
    [
        PersonalData(
            [Player],
            export=_export_account,
            erase="`erasure.erase` empties the row, after all the rest.",
            merge=_merge_removed_names,
        ),
        # Before the reports, by which it finds its entries.
        PersonalData(
            [LogEntry],
            export="These are the staff's words.",
            erase=_erase_from_the_log,
            merge="What the staff did, they did to the guest.",
        ),
        PersonalData(
            [*_SIGN_IN_LOGS, TOTPDevice, Session, Player.groups.through, Player.user_permissions.through],
            export="These guard the admin, and some are secrets.",
            erase=_erase_staff_access,
            merge=_WAYS_IN,
        ),
        PersonalData(
            [Device], export=_export_devices, erase=lambda player: devices.remove(player.devices.all()), merge=_WAYS_IN
        ),
        PersonalData(
            [Identity],
            export=_export_identities,
            erase=lambda player: revocation.remove(player.identities.all()),
            merge=_WAYS_IN,
        ),
        PersonalData(
            [Revocation],
            export="These are secrets, and belong to no player any more.",
            erase="Erasing makes these. Each goes when its issuer has been told.",
            merge="These belong to no player.",
        ),
        PersonalData(
            [Job],
            export="These only point at a player, for a few minutes.",
            erase="These finish the erasure.",
            merge="Each reads what is left to do, and finds nothing.",
        ),
        PersonalData(
            [OutgoingEmail, MailToken],
            export="These last days at most, and repeat the address.",
            erase=_erase_mail,
            merge=_WAYS_IN,
        ),
        PersonalData(
            [Block],
            # Not who has blocked them, which nothing may reveal.
            export=lambda player: {"blocks": [*map(str, player.blocks.values_list("blocked_id", flat=True))]},
            erase=lambda player: Block.objects.filter(Q(blocker=player) | Q(blocked=player)).delete(),
            merge=_merge_blocks,
        ),
        PersonalData(
            [Friendship],
            export=_export_friends,
            erase=friends.remove_all,
            merge=friends.merge,
        ),
        PersonalData(
            [Change],
            export="These only say that something has changed, and last minutes.",
            erase=lambda player: Change.objects.filter(player_id=player.id).delete(),
            merge="What the merge changes makes new ones.",
        ),
        PersonalData(
            [Report],
            # Not the reports about them, which are other people's words.
            export=lambda player: {"reports": [*map(present.report, player.reports_made.order_by("created_at"))]},
            erase=_erase_reports,
            merge=_merge_reports,
        ),
    ],
)
