import uuid

from django.db import models


class QueuedRow(models.Model):
    """The columns that a worker needs in any queue's table."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    created_at = models.DateTimeField()
    # While a worker has the row, this is the end of its lease, and shows that the lease is still its own.
    due_at = models.DateTimeField(db_index=True)
    attempts = models.SmallIntegerField(default=0)

    class Meta:
        abstract = True
        default_permissions = ()


class Job(QueuedRow):
    """Its id is made from its kind and subject, so asking twice does not lengthen the queue."""

    kind = models.CharField(max_length=32)
    # The id of what it is about, such as a player or a contest.
    subject = models.UUIDField()
    # When it became due, or will. A lease or a retry moves `due_at`, and not this.
    scheduled_at = models.DateTimeField()

    class Meta(QueuedRow.Meta):
        indexes = [models.Index(fields=["kind", "subject"], name="job_by_kind")]
