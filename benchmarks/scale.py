"""Reads, the admin and moves, with 100,000 finished matches and with a tenth of that."""

from collections.abc import Callable
from contextlib import ExitStack
from statistics import median
from typing import Any

from benchmarks import rig
from benchmarks.filling import player_id
from benchmarks.rig import milliseconds, show, spread
from tests.support.client import PASSWORD, Client
from tests.support.postgres import create_database

SIZES = ((1_000, 10_000), (10_000, 100_000))
REQUESTS = 100
ADMIN_PAGES = [
    "",
    "games/match/",
    "games/match/?p=1000",
    "games/match/?status__exact=finished&kind__exact=quick",
    "games/match/?q=player123",
    "games/match/?q=player",
    "accounts/player/",
    "accounts/player/?q=player12",
    f"accounts/player/{player_id(0)}/change/",
]
_VOID = """
import time; from games.models import Match; from games.services.play import moderation
from games.store import rerating
for order in ('-created_at', 'created_at'):
    match, began = Match.objects.filter(rated=True).order_by(order).first(), time.perf_counter()
    moderation.void(str(match.id)); [*rerating.rerate.steps()]; print(f'{time.perf_counter() - began:.2f}')
"""


def run(postgres: str, redis: str) -> None:
    with ExitStack() as stack:
        small, large = servers = [stack.enter_context(rig.our_server(create_database(postgres))) for _ in SIZES]
        for server, size in zip(servers, SIZES, strict=True):
            rig.fill(server.env, *size)
        contenders = [rig.on_daphne(server) for server in servers]
        _reads(small, large)
        _admin(large)
        rounds = [[contender.load("moves", matches=96)["rate"] for contender in contenders] for _ in range(6)][1:]
        newest, oldest = large.shell(_VOID).split()
        show(
            ["measure", "result"],
            ["a move's cost, with 100,000 matches / with 10,000", spread([few / many for few, many in rounds])],
            ["seconds to void the newest of 50,000 rated matches, and the oldest", f"{newest}, {oldest}"],
        )


def _reads(*servers: Any) -> None:
    """The two servers get each request in turn. A player's token is their name."""

    def player(server: Any, number: int) -> Any:
        return Client(server.http, f"player{number}")

    last_page = {}
    for server in servers:
        following = "/me/matches"
        while following:
            last_page[server], following = following, player(server, 0).get(following).json()["next"]
    reads: dict[str, Callable[[Any, int], Any]] = {
        "a profile": lambda server, n: server.api.get(f"/players/{player_id(n)}"),
        "a player's first page of history": lambda server, n: player(server, n).get("/me/matches"),
        "the busiest player's last page": lambda server, n: player(server, 0).get(last_page[server]),
        "the rating board, with `me`": lambda server, n: player(server, n).get("/leaderboards/rating"),
        "this month's wins, with `me`": lambda server, n: player(server, n).get("/leaderboards/wins?period=month"),
        "boxes shut, with `me`": lambda server, n: player(server, n).get("/leaderboards/boxes_shut"),
    }
    rows = []
    for name, read in reads.items():
        times = [[milliseconds(read, server, n) for server in servers] for n in range(1, REQUESTS + 1)]
        few, many = map(median, zip(*times, strict=True))
        rows.append([name, f"{few:.1f}", f"{many:.1f}", f"{many / few:.2f}"])
    show(["median ms", "10,000 matches", "100,000 matches", "ratio"], *rows)


def _admin(server: Any) -> None:
    server.run("createsuperuser", "--noinput", "--username=root", DJANGO_SUPERUSER_PASSWORD=PASSWORD)
    server.submit("/admin/login/", username="root", password=PASSWORD)
    times = {page: [milliseconds(server.http.get, f"/admin/{page}") for _ in range(7)] for page in ADMIN_PAGES}
    show(
        ["admin page, with 100,000 matches", "ms"],
        *([f"`/admin/{page}`", spread(times[page], ".0f")] for page in times),
    )
