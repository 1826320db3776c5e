import pytest
from redis import Redis as Connection

from tests.support.programs import eventually
from tests.support.redis import Redis
from tests.support.server import Server

pytestmark = pytest.mark.services


def connected(server, times=1):
    eventually(lambda: server.log.count("Connected to Redis") == times)
    return server


def test_an_error_that_is_not_redis_own_is_logged_and_the_link_starts_again(tmp_path):
    with Redis() as redis, Server(tmp_path, REDIS_URL=redis.url) as server, Connection.from_url(redis.url) as stranger:
        connected(server.start())
        eventually(lambda: stranger.publish("stb:alive", b"\xff is not UTF-8"))
        connected(server, times=2)
        assert "UnicodeDecodeError" in server.log


def test_a_copy_on_another_redis_database_reaches_none_of_our_sockets(tmp_path):
    with (
        Redis() as redis,
        Server(tmp_path / "live", REDIS_URL=f"{redis.url}/0") as live,
        Server(tmp_path / "staging", REDIS_URL=f"{redis.url}/1") as staging,
    ):
        ana = connected(live.start()).api.guest()
        match = ana.create()
        assert live.run("backup", tmp_path / "copy").returncode == 0
        assert staging.run("restore", tmp_path / "copy").returncode == 0
        rehearsal = ana.on(connected(staging.start()))
        with ana.watch(match) as socket, rehearsal.watch(match) as staged:
            socket.next("presence"), staged.next("presence")
            staged.until(rehearsal.do(match, "resign")["version"])
            rolled = ana.move(match)
            assert socket.next()["match"] == rolled


def test_what_only_the_service_can_refuse_stops_the_start_with_one_line(own_server):
    with Redis() as redis:
        for name, value in [
            ("REDIS_URL", f"{redis.url}/99"),
            ("REDIS_URL", redis.url.replace("//", "//nobody:hunter2@")),
            ("DATABASE_URL", own_server.env["DATABASE_URL"] + "?assume_role=nobody"),
        ]:
            (line,) = own_server.run("serve", "--port=0", **{name: value}).stderr.splitlines()
            assert name in line and "hunter2" not in line
