"""Do in this thread what a server's scheduler and workers would."""

from contextlib import contextmanager
from unittest.mock import patch

from common import times
from common.runtime.jobs import kinds, scheduler
from common.runtime.jobs.models import Job
from common.runtime.jobs.worker import Outcome


def due_workers(queue):
    due = [found.name for found in scheduler.look([queue])[queue] if found.next_due <= times.now()]
    return [*filter(None, map(queue.worker_for, due))]


def run_due_jobs():
    """A failure is raised, with the job left as a crash would leave it."""
    while workers := due_workers(kinds.queue):
        for kind in workers:
            for row, began in kind.claim():
                finish(kind, row.subject)
                kind.settle([Outcome(row, True, kind.next_run(row, began))])


def run_every_job():
    """Once each, also those that are for later, as if their time had come."""
    Job.objects.update(due_at=times.now())
    run_due_jobs()


def finish(kind, subject=kinds.NOTHING):
    for _ in kind.steps(subject):
        pass


@contextmanager
def cut_off():
    """Requests write their jobs and work on none, as if their server had died just after the commit."""
    with patch.object(kinds.Kind, "run_briefly", lambda *args: None):
        yield
