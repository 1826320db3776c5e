"""Jobs on the database, with the real workers."""

import threading
from collections import Counter
from datetime import timedelta
from functools import partial
from uuid import uuid4

import pytest
from django.db import transaction
from prometheus_client import REGISTRY

from common.db.database import after_commit
from common.runtime.jobs import kinds, scheduler
from common.runtime.jobs.kinds import each, job, periodic
from common.runtime.jobs.models import Job
from common.runtime.jobs.worker import AT_ONCE
from tests.support.programs import PATIENCE, eventually


@pytest.fixture(autouse=True)
def declared_for_this_test_alone(clock):
    before = {*kinds.kinds}
    yield
    for name in kinds.kinds.keys() - before:
        del kinds.kinds[name]


def recording(name="test", do=lambda subject: None):
    runs = Counter()

    @job(name)
    def kind(subject):
        runs[subject] += 1
        yield do(subject)

    return kind, runs


def after(seconds, kind, clock, handler):
    clock.run_without_ticking(seconds)
    handler.run(kind.drain())


def metric(name, kind):
    kinds.queue.report(scheduler.look([kinds.queue])[kinds.queue])
    return REGISTRY.get_sample_value(name, {"kind": kind.name})


def test_a_job_runs_after_its_commit_and_twice_more_for_requests_that_raced_it(clock, handler):
    (kind, runs), subject, seen = recording(), str(uuid4()), []
    with transaction.atomic():
        kind.run_after_commit(subject)
        assert not runs
    for seconds in (0, 2, 2, 590, 10, 3600):
        after(seconds, kind, clock, handler)
        seen.append(runs[subject])
    assert seen == [1, 1, 2, 2, 3, 3] and not Job.objects.exists()


def test_a_job_goes_with_its_transaction():
    kind, runs = recording()
    with transaction.atomic():
        kind.run_after_commit(uuid4())
        transaction.set_rollback(True)
    assert not runs and not Job.objects.exists()


def test_a_job_that_is_written_again_while_it_runs_is_not_lost(clock, handler):
    def write_again(subject):
        if runs[subject] == 1:
            kind.schedule(subject)

    kind, runs = recording(do=write_again)
    kind.schedule(subject := str(uuid4())), kind.schedule(subject)
    after(3600, kind, clock, handler)
    assert (runs[subject], Job.objects.count()) == (1, 1)
    after(3, kind, clock, handler)
    assert runs[subject] == 2


def test_a_failure_holds_up_no_other_item_and_is_counted_and_tried_again(clock, handler, caplog):
    done = []
    kind = job("failing")(lambda subject: each([1, 0, 2], lambda number: done.append(2 // number)))
    kind.schedule(uuid4())
    assert metric("stb_jobs_waiting", kind) == 0
    for seconds in (3, 0.5, 0.5):
        after(seconds, kind, clock, handler)
    assert done == [2, 1, 2, 1] and "ZeroDivisionError" in caplog.text
    clock.run_without_ticking(59)
    assert (metric("stb_jobs_waiting", kind), metric("stb_job_failures_total", kind)) == (1, 2)
    assert metric("stb_oldest_job_seconds", kind) == pytest.approx(60, abs=1)
    Job.objects.all().delete()
    assert metric("stb_jobs_waiting", kind) == metric("stb_oldest_job_seconds", kind) == 0


def test_a_periodic_job_is_one_row_that_any_one_server_takes(clock, handler):
    runs = []
    here, there = (periodic("hourly", timedelta(hours=1))(lambda: each([1], runs.append)) for _ in range(2))
    kinds.schedule_periodic()
    for seconds, kind, count in ((0, here, 1), (0, there, 1), (3590, there, 1), (10, there, 2), (0, here, 2)):
        after(seconds, kind, clock, handler)
        assert len(runs) == count
    kinds.schedule_periodic()
    after(0, here, clock, handler)
    assert len(runs) == 3 and here.rows.count() == 1


def test_no_kind_waits_for_another_and_no_job_for_a_longer_one(clock, handler):
    stop, (other, other_runs), short, ran = threading.Event(), recording(), str(uuid4()), []

    @job("endless")
    def endless(subject):
        ran.append(subject)
        while subject != short and not stop.wait(0.01):
            yield

    stuck, _ = recording("stuck", lambda subject: stop.wait(PATIENCE))
    stuck.schedule(*(uuid4() for _ in range(AT_ONCE))), endless.schedule(uuid4(), uuid4())
    clock.run_without_ticking(3)
    busy = [threading.Thread(target=handler.run, args=[kind.drain()]) for kind in (stuck, endless)]
    try:
        for thread in busy:
            thread.start()
        eventually(lambda: len(ran) == 2)
        other.schedule(uuid4()), endless.schedule(short)
        after(3, other, clock, handler)
        assert other_runs
        eventually(lambda: short in ran)
    finally:
        stop.set()
        for thread in busy:
            thread.join(PATIENCE)


def test_a_request_hands_a_long_job_to_a_worker_at_once(clock, handler, monkeypatch):
    monkeypatch.setattr(kinds, "SLOW_START_SECONDS", 0)
    monkeypatch.setattr(kinds, "STEP_SECONDS", 0)
    done = []
    kind = job("long")(lambda subject: each(range(len(done), 3), done.append))
    kind.run_after_commit(uuid4())
    assert done == [0]
    after(0, kind, clock, handler)
    assert done == [0, 1, 2]


def test_a_failure_after_a_commit_is_logged_and_stops_nothing(caplog):
    done = []
    with transaction.atomic():
        after_commit(partial(int, "one"))
        after_commit(partial(done.append, 1))
    assert done == [1] and "failed after a commit" in caplog.text
