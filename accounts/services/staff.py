"""Who is staff, and what moderators may do."""

from typing import Any
from uuid import UUID

from django.apps import apps
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.contrib.sessions.models import Session
from django.db import connections, transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from accounts.models import Player, Report
from common import times
from common.errors import Problem
from common.text import codes

MODERATORS = "Moderators"
# No such permission exists, so only a superuser has it.
SUPERUSER = "accounts.superuser"
# See `service_account`.
SERVICE_ACCOUNTS = Q(is_staff=True, deleted_at__isnull=False)
DAILY_WORK = [
    *("view_player", "view_device", "moderate_player"),
    *("view_match", "moderate_match"),
    *("view_report", "close_report"),
    *("view_refusedword", "add_refusedword", "change_refusedword", "delete_refusedword"),
]


def moderators(using: str = "default") -> Group:
    """The group is made once. What an operator then changes in it is left alone."""
    with transaction.atomic(using):
        group, is_new = Group.objects.using(using).get_or_create(name=MODERATORS)
        if is_new:
            for app in apps.get_app_configs():
                create_permissions(app, verbosity=0, using=using)
            group.permissions.set(Permission.objects.using(using).filter(codename__in=DAILY_WORK))
    return group


def after_migrating(using: str, **signal: Any) -> None:
    if Player._meta.db_table in connections[using].introspection.table_names():
        moderators(using)


def reports_for(member: Any) -> QuerySet[Report]:
    """Those that a staff member may know of. A superuser sees even those about themselves: there may be nobody else."""
    return Report.objects.all() if member.is_superuser else Report.objects.exclude(player=member)


def service_account(id: UUID, name: str) -> Player:
    """The row that stands for a service key in the staff's log, each of whose entries must name a player.

    It is marked as deleted, so that nothing else finds it, and as staff, which no erased player is.
    """
    account = Player(id=id, name=name, is_staff=True, deleted_at=times.now())
    account.set_unusable_password()
    Player._base_manager.bulk_create([account], ignore_conflicts=True)
    return account


def name_and_code(player: Player) -> str:
    """Names are shared. The id stands in for a friend code that was erased."""
    if player.deleted_at and player.is_staff:
        return gettext("Service key “%(name)s”") % {"name": player.name}
    if player.deleted_at:
        return f"{gettext('Deleted player')} ({player.id})"
    return f"{player.name} ({codes.grouped(str(player.code))})"


def role_of(player: Player) -> Any:
    return _("superuser") if player.is_superuser else _("moderator") if player.is_staff else _("player")


def check_authority(user: Player, player: Player) -> None:
    if player == user:
        raise Problem(gettext_noop("You cannot do this to your own account."))
    if player.is_staff and not user.is_superuser:
        raise Problem(gettext_noop("Only a superuser can do this to a staff member."))


def check_can_sign_in(player: Player) -> None:
    if player.is_guest:
        raise Problem(gettext_noop("A guest cannot sign in here. They must register first."))
    if player.is_banned:
        raise Problem(gettext_noop("A banned player cannot sign in here. Unban them first."))
    if not player.username:
        raise Problem(gettext_noop("They have no username to sign in with. They must choose one first."))
    if not player.password or not player.has_usable_password():
        raise Problem(gettext_noop("They have no password to sign in with. They must set one first."))


@transaction.atomic
def appoint(player: Player) -> None:
    Player.objects.filter(id=player.id).update(is_staff=True)
    player.groups.add(moderators())


@transaction.atomic
def dismiss(player: Player) -> None:
    Player.objects.filter(id=player.id).update(is_staff=False, is_superuser=False)
    player.groups.clear()
    player.user_permissions.clear()


def end_sessions(player: Player) -> None:
    """Only staff have sessions, so there are few to look through."""
    for session in Session.objects.all():
        if session.get_decoded().get(SESSION_KEY) == str(player.id):
            session.delete()
