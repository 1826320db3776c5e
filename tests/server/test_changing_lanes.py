"""A request that changes lane is run again from the top, so it must have done nothing by then."""

from collections import Counter
from datetime import timedelta

import pytest

from accounts.services.auth import devices
from common import context
from common.db import commits
from common.limits import counters
from common.runtime import lanes, threads
from config.http import HttpApplication
from tests.accounts.conftest import issuer, mailbox  # noqa: F401
from tests.generated import tour
from tests.generated.app import App
from tests.support.database import dump
from tests.support.jobs import run_due_jobs

SPARE = [lanes.Lane(name, 1, quick=True) for name in ("one", "other")]


class Forcing:
    """On a request's nth run, try to change its lane at its nth point and at all later ones.

    A point is any query, and any place where the code itself asks for another lane.
    """

    def __init__(self, monkeypatch):
        self.runs, self.hits, self.moved, self.faults = Counter(), Counter(), Counter(), []
        self.passed = self.before = None
        self.move_to, note, run, add = lanes.move_to, commits.note_statement, HttpApplication._run, counters.add

        def at_a_query(connection, statement):
            if "SAVEPOINT" not in statement and not statement.startswith("BEGIN"):
                self.point()
            note(connection, statement)

        def counted(key, hits, seconds):
            self.hits[context.request_id.get(), key] += hits
            return add(key, hits, seconds)

        monkeypatch.setattr(commits, "note_statement", at_a_query)
        monkeypatch.setattr(lanes, "move_to", lambda lane: self.point())
        monkeypatch.setattr(counters, "add", counted)
        monkeypatch.setattr(HttpApplication, "_run", lambda *request: self.run(run, *request))

    def run(self, run, application, scope, body, route):
        request = context.request_id.get()
        self.runs[request] += 1
        if self.runs[request] == 1:
            self.before = dump()
        else:
            self.moved[route.url_name] += 1
            if changed := [table for table, rows in dump().items() if rows != self.before[table]]:
                self.faults.append((scope["method"], route.url_name, changed))
        self.passed = 0
        try:
            return run(application, scope, body, route)
        finally:
            self.passed = None

    def point(self):
        if self.passed is not None and lanes.is_quick():
            self.passed += 1
            if self.passed >= self.runs[context.request_id.get()]:
                self.move_to(SPARE[threads.this_thread.lane is SPARE[0]])


class AppBesideAWorker(App):
    def call(self, *args, **kwargs):
        answer = super().call(*args, **kwargs)
        run_due_jobs()
        return answer


@pytest.mark.slow
def test_no_route_does_anything_twice(api, mailbox, issuer, clock, settings, monkeypatch):  # noqa: F811
    settings.RATE_LIMITS = True
    # The one write that is meant to be repeated.
    monkeypatch.setattr(devices, "LAST_SEEN_STEP", timedelta(days=10_000))
    forcing = Forcing(monkeypatch)
    tour.take(AppBesideAWorker(api), mailbox, issuer, clock)
    assert forcing.faults == [] and max(forcing.hits.values()) == 1
    assert {"/api/v1/auth/logout", "/api/v1/quick-match", "/api/v1/matches/{id}/roll"} <= forcing.moved.keys()
    assert len(forcing.moved) > 40
