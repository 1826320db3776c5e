"""A reader who follows the cursors misses nothing, or is told."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.db import connection, connections, transaction

from games.studio import feed
from games.studio.models import FeedEntry
from tests.support.backups import Backups
from tests.support.client import invalid, ok, refused
from tests.support.jobs import finish
from tests.support.programs import PATIENCE
from tests.support.service import Service
from tests.support.threads import at_once

DAY = 24 * 3600


def add(*numbers):
    with transaction.atomic():
        for number in numbers:
            feed.add("counted", {"n": number})


def numbers(entries):
    return [entry["data"]["n"] for entry in entries]


def test_pages_follow_one_another_from_any_entry(service):
    assert service.follow() == []
    add(*range(2500))
    first = ok(service.feed(limit=5000))
    assert numbers(first["results"]) == [*range(1000)] and first["cursor"] == first["results"][-1]["cursor"]
    assert numbers(ok(service.feed(first["results"][6]["cursor"], limit=2))["results"]) == [7, 8]
    assert numbers(service.follow(limit=999)) == [*range(2500)]
    assert ok(service.feed(service.cursor)) == {"results": [], "cursor": service.cursor}


@pytest.mark.parametrize(
    "query", [{"after": "5"}, {"after": "x-y"}, {"after": "9" * 19 + "-0"}, {"limit": 0}, {"from": 1}]
)
def test_a_bad_query_names_its_field(service, query):
    assert invalid(service.get("/service/feed", **query)) == set(query)


def test_a_cursor_that_no_entry_has_is_expired(service):
    refused(service.feed("1-0"), 410, "cursor_expired")
    add(1)
    first = service.follow()[0]["cursor"]
    add(2), service.follow()
    for cursor in ("0-1", "1-0", "3-0", first.replace("1-", "2-", 1)):
        refused(service.feed(cursor), 410, "cursor_expired")


def test_an_entry_that_commits_late_comes_late_and_is_not_passed_over(service):
    written, go_on = threading.Event(), threading.Event()

    def slowly():
        with transaction.atomic():
            add(1)
            written.set()
            assert go_on.wait(PATIENCE)
        connections.close_all()

    # On SQLite the second writer waits for the first.
    order = [2, 1] if connection.vendor == "postgresql" else [1, 2]
    with ThreadPoolExecutor(2) as pool:
        slow = pool.submit(slowly)
        assert written.wait(PATIENCE)
        quick = pool.submit(lambda: (add(2), connections.close_all()))
        if order[0] == 2:
            quick.result(PATIENCE)
        early = numbers(service.follow())
        go_on.set(), slow.result(PATIENCE), quick.result(PATIENCE)
    assert 1 not in early and early + numbers(service.follow()) == order


def test_readers_beside_writers_all_get_every_entry_in_one_order(database):
    def write(writer):
        for number in range(40):
            add(100 * writer + number)

    def read():
        seen, cursor = [], None
        while len(seen) < 160:
            page = feed.read(cursor, 7)
            seen, cursor = seen + [entry["cursor"] for entry in page["results"]], feed.Cursor.read(page["cursor"])
        return seen

    *_, one, two, three = at_once([*(partial(write, writer) for writer in range(4)), read, read, read])
    assert one == two == three and len(set(one)) == FeedEntry.objects.count() == 160


def test_only_a_reader_who_has_missed_an_expired_entry_is_refused(service, clock, monkeypatch):
    monkeypatch.setattr(feed, "PAGE", 3)
    beginning = ok(service.feed())["cursor"]
    add(*range(8))
    *_, behind, up_to_date = (entry["cursor"] for entry in service.follow())
    clock.run(29 * DAY), finish(feed.drop_old)
    assert numbers(ok(service.feed(behind))["results"]) == [7]
    add(8), clock.run(DAY), finish(feed.drop_old)
    for cursor in (beginning, behind):
        refused(service.feed(cursor), 410, "cursor_expired")
    assert numbers(ok(service.feed(up_to_date))["results"]) == numbers(ok(service.feed())["results"]) == [8]
    assert [*FeedEntry.objects.order_by("id").values_list("data", flat=True)] == ["", '{"n":8}']


def test_entries_that_nobody_has_read_expire_too(service, clock):
    add(0), service.follow(), add(1)
    clock.run(30 * DAY), finish(feed.drop_old)
    refused(service.feed(service.cursor), 410, "cursor_expired")
    service.cursor = None
    assert service.follow() == []
    add(2)
    assert numbers(service.follow()) == [2]


@pytest.mark.slow
def test_a_cursor_from_after_a_restored_backup_is_expired_even_once_its_number_is_passed(own_server):
    own_server.env.pop("DATABASE_URL", None)
    service, backups = Service.of(own_server.start()), Backups(own_server)
    own_server.api.guest(), service.follow()
    before, unread = service.cursor, own_server.api.guest()
    backups.take()
    own_server.api.guest(), service.follow()
    assert own_server.run("revoke_key", "rewards").returncode == 0
    assert "These service keys work, even if they were revoked since: 'rewards'." in backups.restore()
    refused(service.feed(service.cursor), 410, "cursor_expired")
    later = [own_server.api.guest() for _ in range(3)]
    assert [entry["data"]["player"] for entry in ok(service.feed(before))["results"]] == [
        p.id for p in (unread, *later)
    ]
    refused(service.feed(service.cursor), 410, "cursor_expired")
