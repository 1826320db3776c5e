"""The feed and players' data, with two servers at work."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle, islice
from threading import Event

import pytest

from tests.support.client import ok, play_out
from tests.support.programs import PATIENCE
from tests.support.service import Service
from tests.support.threads import at_once

pytestmark = pytest.mark.services


@pytest.fixture(scope="module")
def service(cluster):
    return Service.of(cluster.a)


def on_both(cluster, caller, count):
    return [caller.on(server) for server in islice(cycle(cluster.servers), count)]


def test_readers_who_follow_while_both_servers_write_get_each_entry_once_and_in_one_order(cluster, service):
    stop = Event()

    def read(reader, limit):
        entries = []
        while not stop.is_set():
            entries += reader.follow(limit=limit)
        return entries + reader.follow()

    def play(api):
        players = [api.guest() for _ in range(8)]
        return [(player.id, play_out(player.create(), player)["id"]) for player in players]

    with ThreadPoolExecutor(3) as pool:
        readers = [pool.submit(read, reader, 5) for reader in on_both(cluster, service, 3)]
        try:
            played = [
                pair
                for pairs in at_once(partial(play, api) for api in on_both(cluster, cluster.a.api, 6))
                for pair in pairs
            ]
        finally:
            stop.set()
    first, *others = (reader.result(PATIENCE) for reader in readers)
    subjects = [entry["data"].get("match") or entry["data"]["player"] for entry in first]
    assert others == [first, first] and len(subjects) == len(set(subjects))
    assert all(subjects.index(player) < subjects.index(match) for player, match in played)


def test_of_eight_writes_with_one_version_exactly_one_wins(cluster, service):
    ana = cluster.a.api.guest()
    for version in range(5):
        mine = [
            partial(device.request, "PUT", "/me/data/k", {"value": f"own {n}", "version": version})
            for n, device in enumerate(on_both(cluster, ana, 4))
        ]
        theirs = [
            partial(key.put, ana, "k", f"key {n}", version=version)
            for n, key in enumerate(on_both(cluster, service, 4))
        ]
        winner, *losers = sorted(at_once(mine + theirs), key=lambda answer: answer.status_code)
        assert [answer.status_code for answer in losers] == [409] * 7
        assert ok(ana.get("/me/data/k")) == ok(winner) and winner.json()["version"] == version + 1


@pytest.mark.parametrize("ending", ["merge", "delete"])
def test_a_merge_or_a_deletion_that_races_writes_loses_nothing_and_leaves_nothing(cluster, service, ending):
    gone = []
    for _ in range(8):
        guest, owner = cluster.a.api.guest(), cluster.b.api.guest()
        end = (
            partial(owner.post, "/me/merge", {"token": guest.token})
            if ending == "merge"
            else partial(guest.post, "/me/delete")
        )

        def write(put, prefix):
            stored = []
            while len(stored) < 40 and (answer := put(f"{prefix}{len(stored)}")).is_success:
                stored.append(answer.json()["key"])
            assert answer.status_code in (200, 401, 404)
            return stored

        own = lambda key, guest=guest: guest.request("PUT", f"/me/data/{key}", {"value": ""})  # noqa: E731
        paying = [
            partial(write, partial(key.put, guest), f"server.{n}-")
            for n, key in enumerate(on_both(cluster, service, 2))
        ]
        ended, *stored = at_once([end, partial(write, own, "own-"), *paying])
        assert ended.is_success
        assert set(service.kept(owner)) == ({key for keys in stored for key in keys} if ending == "merge" else set())
        gone.append(guest.id)
    left = f"from accounts.player_data.models import Value; print(Value.objects.filter(player_id__in={gone}).count())"
    assert cluster.a.shell(left) == "0"
