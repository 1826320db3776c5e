"""Two servers on PostgreSQL and Redis, each of which fails in mid-play."""

import os
import signal
from contextlib import contextmanager
from datetime import datetime

import pytest

from tests.support.client import LOCAL, ME, ok, refused
from tests.support.crowd import Crowd
from tests.support.programs import children, eventually

pytestmark = pytest.mark.services


def is_ready(server):
    return server.http.get("/readyz").status_code == 200


def test_no_move_is_lost_or_doubled_when_a_server_then_redis_then_postgresql_dies(own_cluster):
    cluster = own_cluster
    with Crowd(cluster.servers) as crowd:
        crowd.plays_on()
        cluster.a.kill()
        crowd.plays_on()
        cluster.a.start()
        crowd.plays_on()

        cluster.redis.crash()
        crowd.plays_on()
        assert all(map(is_ready, cluster.servers))
        cluster.redis.start()
        eventually(lambda: cluster.b.log.count("Connected to Redis") == 2)
        crowd.plays_on()

        cluster.postgres.crash()
        for server in cluster.servers:
            refused(server.http.get("/readyz"), 503, "unavailable")
            assert server.api.post("/auth/guest").headers["Retry-After"] == "1"
            ok(server.http.get("/healthz"))
        cluster.postgres.start()
        crowd.plays_on()
    crowd.assert_nothing_was_lost()
    assert crowd.failures and all(map(is_ready, cluster.servers))
    assert "Traceback" not in cluster.a.log + cluster.b.log
    cluster.a.assert_verifies()


@contextmanager
def frozen(process):
    group = [process.pid, *children(process.pid)]
    for pid in group:
        os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        for pid in group:
            os.kill(pid, signal.SIGCONT)


def test_a_hanging_database_gets_503_and_costs_nobody_a_turn(own_cluster):
    ana = own_cluster.a.api.guest()
    match = ana.create(ME, LOCAL, clock_seconds=30)
    with own_cluster.b.api.watch(match) as socket:
        socket.next()
        with frozen(own_cluster.postgres.process):
            refused(ana.get("/me"), 503, "unavailable")
            refused(own_cluster.b.http.get("/readyz"), 503, "unavailable")
            eventually(lambda: "The database has not answered" in own_cluster.b.log)
        fresh = socket.next()
    assert fresh["events"] == []
    moved = datetime.fromisoformat(fresh["match"]["turn"]["deadline"]) - datetime.fromisoformat(
        match["turn"]["deadline"]
    )
    assert moved.total_seconds() >= 3
    eventually(lambda: is_ready(own_cluster.a))
    assert ana.move(match)["version"] == 3


def test_a_hanging_redis_stops_no_move_and_hides_none(own_cluster):
    ana = own_cluster.a.api.guest()
    match = ana.create()
    with own_cluster.b.api.watch(match, after=0) as socket, frozen(own_cluster.redis.process):
        assert socket.until(ana.do(match, "resign")["version"]) == ana.log(match)


def test_presence_spans_servers_and_outlives_redis_and_a_server(own_cluster):
    a, b = own_cluster.servers
    ana, bia = a.api.guest(), b.api.guest()
    match = ana.against(bia)
    with ana.watch(match) as socket, bia.watch(match), b.api.watch(match), a.api.watch(match):
        socket.until_present([0, 1], 2)
        own_cluster.redis.crash()
        socket.until_present([0], 1)
        own_cluster.redis.start()
        socket.until_present([0, 1], 2)
        b.kill()
        socket.until_present([0], 1)
