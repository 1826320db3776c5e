"""Make a restored database safe to serve. It has gone back in time, and the world has not."""

from datetime import datetime
from typing import NamedTuple

from django.contrib.sessions.models import Session
from django.core.management import CommandError
from django.db import connection, transaction
from django.db.models import Max

from accounts.models import Device, MailToken, OutgoingEmail, Player
from accounts.models.access import Purpose
from accounts.notices.models import PushDelivery
from common.db import database, marks
from common.progress import progress
from config import startup
from games.engine.events import DiceReseeded
from games.models import Event, Heartbeat
from games.services.play import reseeding
from games.studio import keys


class Report(NamedTuple):
    taken_at: datetime | None  # only our own backups say
    last_used: datetime | None  # otherwise
    reseeded: int
    damaged: list[str]  # the matches that could not be reseeded
    links: int
    signed_out: int | None
    keys: str  # the service keys that work


def in_place(sign_out: bool) -> Report:
    """For a database that another tool has restored."""
    with startup.alone():
        marks.RESTORING.check()
        if Event._meta.db_table not in connection.introspection.table_names():
            raise CommandError(f"The database {database.name()} is empty. Restore it first, such as by pg_restore.")
        marks.AFTER_RESTORE.put()
        startup.migrate()
        return make_safe(marks.BACKUP.time(), sign_out)


def make_safe(taken_at: datetime | None, sign_out: bool) -> Report:
    """Every step may be repeated."""
    last_used = None if taken_at else _last_used()
    links = _drop_links()
    # They have probably been sent, and their news may be untrue now. The inbox keeps its notices.
    PushDelivery.objects.all().delete()
    signed_out = _sign_out() if sign_out else None
    reseeded, damaged = 0, []
    for match_id in progress("Reseeding", "matches", reseeding.unfinished()):
        try:
            reseeded += reseeding.reseed(match_id)
        except reseeding.DAMAGED:
            damaged.append(match_id)
    with transaction.atomic():
        for mark in marks.ALL:
            mark.remove()
    return Report(taken_at, last_used, reseeded, damaged, links, signed_out, keys.listed())


def _last_used() -> datetime | None:
    found = (
        Heartbeat.objects.aggregate(at=Max("beat_at")),
        Player._base_manager.aggregate(at=Max("created_at")),
        Event.objects.exclude(type=DiceReseeded.type).aggregate(at=Max("at")),
    )
    return max((row["at"] for row in found if row["at"]), default=None)


def _drop_links() -> int:
    # A queued mail would get a new link, perhaps for an address that its account has since given up.
    OutgoingEmail.objects.filter(purpose__in=[Purpose.CONFIRM, Purpose.RESET]).delete()
    return MailToken.objects.all().delete()[0]


def _sign_out() -> int:
    """A guest's device is their only way in, so it stays."""
    Session.objects.all().delete()
    return Device.objects.filter(player__is_guest=False).delete()[1].get(Device._meta.label, 0)
