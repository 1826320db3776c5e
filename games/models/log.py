"""The log, and what lives beside it. None of this can be made again, and none of it points at a derived row."""

from django.db import models


class Event(models.Model):
    """Triggers refuse to update or delete these rows."""

    pk = models.CompositePrimaryKey("match_id", "seq")
    match_id = models.UUIDField()
    seq = models.IntegerField()
    type = models.CharField(max_length=32)
    at = models.DateTimeField()
    data = models.JSONField()

    class Meta:
        default_permissions = ()


class Secret(models.Model):
    """What a match keeps out of its public log."""

    match_id = models.UUIDField(primary_key=True)
    dice = models.BinaryField(max_length=32)
    invite_code = models.CharField(max_length=16, unique=True)

    class Meta:
        default_permissions = ()


class LocalName(models.Model):
    """A local seat's name. It is personal, so it must stay erasable."""

    pk = models.CompositePrimaryKey("match_id", "seat")
    match_id = models.UUIDField()
    seat = models.SmallIntegerField()
    name = models.CharField(max_length=40)

    class Meta:
        default_permissions = ()


class Receipt(models.Model):
    """The events that a command with an idempotency key stored. `key` and `fingerprint` are 128-bit hashes."""

    key = models.UUIDField(primary_key=True)
    fingerprint = models.UUIDField()
    match_id = models.UUIDField()
    first_seq = models.IntegerField()
    last_seq = models.IntegerField()

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["match_id"], name="receipt_of_match")]


class Rematch(models.Model):
    """Which match a rematch follows. Only that match's log says so, and its own does not."""

    match_id = models.UUIDField(primary_key=True)
    follows_id = models.UUIDField(db_index=True)

    class Meta:
        default_permissions = ()
