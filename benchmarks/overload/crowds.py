"""The rows of `overload` in which the trouble is numbers: more moves than the server can take, and a restart."""

import json
import time
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from benchmarks.overload.staging import failures, generating, stage, told
from benchmarks.rig import THIS_CODE, Figures, show
from tests.support.client import ok

# Enough matches to keep up the rate while thousands of them wait to try again.
POOL = 6_000
SPARE_PLAYERS = 200
FACTORS, SECONDS = (1.3, 3), 15
SOCKETS, HURRIED = 2_000, 50

DETAILS: dict[str, Callable[[Figures], str]] = {
    "capacity, moves a second": lambda run: f"{run['capacity']:,.0f}",
    "attempts offered a second": lambda run: f"{run['offered']:,.0f} ({run['offered'] / run['capacity']:.2f} times)",
    "useful moves, against capacity": lambda run: f"{run['useful'] / run['capacity']:.0%}",
    "slowest answer, s": lambda run: f"{run['tally']['slowest']:.2f}",
    "given up after 3 s": lambda run: f"{_count(run, 'given up'):,}",
    "answered 503": lambda run: f"{_count(run, '503') / sum(run['tally']['counts'].values()):.0%}",
    "other failures": lambda run: failures(run["tally"]["counts"], "503", "given up") or "none",
    "MiB at 5 s, and at the end": lambda run: "{:.0f}, {:.0f}".format(*run["memory"]),
    "`/healthz`": lambda run: told(run["healthz"]),
    "`/readyz`": lambda run: told(run["readyz"]),
    "normal again after": lambda run: _recovery(run["recovered"]),
    "moves on 5 s clocks": lambda run: told(run["clocks"]["tally"]),
    "their timeouts": lambda run: str(run["timeouts"]),
    "the generator's longest stall, s": lambda run: f"{run['stall']:.2f}",
}


def surge(postgres: str) -> dict[str, str]:
    """Each run has a new server on a copy of one database, so that none inherits a backlog."""
    named = {
        f"{transport}, {factor} times": one_surge(postgres, transport == "REST", factor)
        for transport in ("REST", "sockets")
        for factor in FACTORS
    }
    runs = named.values()
    show(["under overload", *named], *([name, *map(detail, runs)] for name, detail in DETAILS.items()))
    shares, recoveries = [run["useful"] / run["capacity"] for run in runs], [run["recovered"] for run in runs]
    return {
        "1.3 or 3 times capacity": (
            f"useful moves are {min(shares):.0%} to {max(shares):.0%} of capacity; "
            f"the slowest answer takes {max(run['tally']['slowest'] for run in runs):.2f} s, "
            f"and {sum(_count(run, 'given up') for run in runs):,} attempts are given up; "
            f"memory grows by at most {max(run['memory'][1] - run['memory'][0] for run in runs):.0f} MiB after 5 s"
        ),
        "the load stops": f"at worst, normal after {_recovery(None if None in recoveries else max(recoveries))}",
        "players with 5 s clocks meanwhile, moving after 1 s": (
            f"{sum(run['timeouts'] for run in runs)} timeouts "
            f"in {sum(len(run['clocks']['matches']) for run in runs)} matches"
        ),
    }


def restart(postgres: str) -> dict[str, str]:
    with stage(postgres, "pool", SOCKETS + SPARE_PLAYERS, SOCKETS) as (server, pool):
        with generating(server, "restart", pool=_saved(server, pool), sockets=SOCKETS, matches=HURRIED) as run:
            began = time.monotonic()
            server.stop()
            server.start()
            down = time.monotonic() - began
        timeouts = _timeouts(server, run["clocks"])
    return {
        f"a restart with {SOCKETS:,} sockets": (
            f"{timeouts} timeouts in {HURRIED} matches with 5 s clocks; the restart takes {down:.1f} s, "
            f"and {run['back']:,} sockets are back {run['seconds']:.1f} s later "
            f"(openings refused: {failures(run['openings']['counts'], 'lost') or 'none'}); "
            f"moves: {told(run['clocks']['tally'])}"
        )
    }


def one_surge(
    postgres: str, rest: bool, factor: float, seconds: int = SECONDS, program: Sequence[str] = THIS_CODE
) -> Figures:
    with stage(postgres, "pool", POOL + SPARE_PLAYERS, POOL, program) as (server, pool):
        with generating(server, "surge", pool=_saved(server, pool), rest=rest, factor=factor, seconds=seconds) as run:
            pass
        if run["recovered"] is None:
            server.kill()
            server.start()
        return run | {"timeouts": _timeouts(server, run["clocks"])}


def _saved(server: Any, pool: Any) -> str:
    (path := server.folder / "pool.json").write_text(json.dumps(pool))
    return str(path)


def _timeouts(server: Any, clocks: Figures) -> int:
    """The turns that were lost to the clock while their players were still playing."""

    def log(match_id: str) -> Any:
        for _ in range(30):
            if (answer := server.api.get(f"/matches/{match_id}/record")).status_code != 503:
                break
            time.sleep(1)
        return ok(answer)["events"]

    return sum(
        event["data"]["reason"] == "timeout" and datetime.fromisoformat(event["at"]).timestamp() <= clocks["until"]
        for match_id in clocks["matches"]
        for event in log(match_id)
        if event["type"] == "turn_ended"
    )


def _count(run: Figures, end: str) -> int:
    return run["tally"]["counts"].get(end, 0)


def _recovery(seconds: float | None) -> str:
    return "more than 25 s" if seconds is None else f"{seconds:.1f} s"
