"""Search, friends, the inbox and who comes back, with 100,000 players. And the queries of a plain move."""

from statistics import median, quantiles
from typing import Any

from benchmarks import crowd, rig
from benchmarks.rig import milliseconds, show, spread
from tests.support.client import PASSWORD, Client
from tests.support.postgres import create_database

PLAYERS = 100_000
READS = {
    "a search that finds everyone": "/players?q=player",
    "a search that finds a few": "/players?q=player9999",
    "a search by code": "/players?q=2222-2345",
    "20 of 500 friends": "/me/friends",
    "100 of 500 friends": "/me/friends?limit=100",
    "20 of 500 notices, with the count of unread": "/me/inbox",
    "100 of 500 notices": "/me/inbox?limit=100",
    "the rating board among 500 friends, with `me`": "/leaderboards/rating?among=friends",
}
_COUNT_QUERIES = """
from django.db import connection; from django.test import Client; from django.test.utils import CaptureQueriesContext
from games.services.commands import Sender; from games.services.lobby import seating
from games.services.play import moves
def count(call):
    with CaptureQueriesContext(connection) as made: call()
    print(len(made))
for path in {paths}:
    count(lambda: Client(headers={{"Authorization": "Bearer player0", "Host": "localhost"}}).get("/api/v1" + path))
me = Sender(str(Player.objects.get(username="player0").id))
match = seating.create(me, [{{"kind": "me"}}, {{"kind": "local"}}]).match
count(lambda: moves.roll(me._replace(key="k"), match.id))
"""
# They joined over 90 days, and every one was seen yesterday.
_COUNT_A_DAY = """
import time; from common import days, times; from common.db import sql
from games.activity import counting; from seeds import activity
yesterday = days.date_at(times.now()) - days.DAY
start = days.midnight(yesterday)
sql.run("UPDATE accounts_player SET created_at = %s::timestamptz - random() * interval '90 days'", [start])
sql.run("UPDATE accounts_device SET last_seen = %s::timestamptz + random() * interval '22 hours'", [start])
sql.run("ANALYZE")
activity.fill()
Day.objects.filter(date__gte=yesterday).delete()
Day.objects.create(date=yesterday, counted_until=start)
began = time.perf_counter()
[*counting.count_players.steps()]
print(f"{time.perf_counter() - began:.1f}", Day.objects.get(date=yesterday).active)
"""


def run(postgres: str, redis: str) -> None:
    with rig.our_server(create_database(postgres)) as server:
        rig.fill(server.env, PLAYERS, module="crowd")
        server.start()
        players = [Client(server.http, f"player{number}") for number in range(crowd.POPULAR)]
        for player in players:
            player.get("/me")
        times = [[milliseconds(player.get, path) for player in players] for path in READS.values()]
        *counts, move = server.shell(_COUNT_QUERIES.format(paths=[*READS.values()])).split()
        show(
            ["with 100,000 players", "median ms", "95th percentile", "queries"],
            *(
                [name, f"{median(ms):.1f}", f"{quantiles(ms, n=20)[-1]:.1f}", count]
                for name, ms, count in zip(READS, times, counts, strict=True)
            ),
            ["a move in mid-turn, after its token is read", "", "", move],
        )
        _who_comes_back(server)


def _who_comes_back(server: Any) -> None:
    server.stop()
    seconds, active = server.shell(_COUNT_A_DAY).split()
    assert int(active) == PLAYERS, active
    server.run("createsuperuser", "--noinput", "--username=root", DJANGO_SUPERUSER_PASSWORD=PASSWORD)
    server.start().submit("/admin/login/", username="root", password=PASSWORD)
    screen = [milliseconds(server.http.get, "/admin/activity/day/") for _ in range(21)]
    show(
        ["who comes back, with 100,000 players", "result"],
        ["ms to open the screen", spread(screen, ".0f")],
        ["seconds of the job's work for a day on which all are active", seconds],
    )
