"""Break two servers, PostgreSQL and Redis at random under play, and check that nothing was lost.

`FAULTS=300 SEED=1 python -m benchmarks.faults`. Without a seed, it picks one.
"""

import logging
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.faults import breaking
from benchmarks.faults.feed_reader import FeedReader
from benchmarks.faults.ledger import Ledger, stored_logs
from benchmarks.faults.playing import TABLES, Play
from benchmarks.rig import show
from tests.support.cluster import two_servers
from tests.support.programs import PATIENCE

RERATING_SECONDS = 20
SHARED_COMMITS = """
SELECT coalesce(sum(matches), 0) FROM (
    SELECT count(DISTINCT match_id) AS matches FROM games_event GROUP BY xmin::text
) commits WHERE matches > 1
"""


class Report(NamedTuple):
    counts: dict[str, int]
    violations: dict[str, list[str]]  # for each check


def run(postgres: str = "", redis: str = "") -> None:
    """It starts a PostgreSQL and a Redis of its own, since it has to break them."""
    count, seed = int(os.environ.get("FAULTS") or 300), int(os.environ.get("SEED") or secrets.randbelow(10**6))
    print(f"{count} faults, with SEED={seed}\n", flush=True)
    # Our own clients print a traceback when data reaches a socket that they have just given up on.
    logging.getLogger("websockets.client").disabled = True
    folder = Path(tempfile.mkdtemp(prefix="stb-faults-"))
    counts, violations = trial(folder, count, seed)
    show(
        ("under faults", "result"),
        *((name, f"{number:,}") for name, number in counts.items()),
        *((check, f"NO: {len(found):,} violations" if found else "yes") for check, found in violations.items()),
    )
    if examples := [violation for found in violations.values() for violation in found[:3]]:
        sys.exit("\n".join([*examples, f"Failed with FAULTS={count} SEED={seed}. The servers' logs are in {folder}."]))
    shutil.rmtree(folder)


def trial(folder: Path, count: int, seed: int) -> Report:
    ledger, started, steps = Ledger(), time.monotonic(), []
    with two_servers(folder, STB_RATE_LIMITS="on") as cluster:
        with FeedReader(cluster.servers) as reader, Play(cluster.servers, ledger, seed) as play:
            try:
                play.goes_on(5 * len(TABLES))
                for step in breaking.plan(count, seed):
                    steps.append(step)
                    breaking.inflict(cluster, step)
                    if not play.goes_on():
                        break
            except (AssertionError, subprocess.TimeoutExpired):
                ledger.surprises.append(f"After {steps[-1:]}: {traceback.format_exc()}")
        if cluster.postgres.process.poll() is not None:
            cluster.postgres.start()
        logs = stored_logs(cluster.postgres)
        reader.catch_up()
        violations = {
            "every acknowledged event is stored at its seq": [*ledger.lost(logs)],
            "each key stored one move, and each move has one key": [*ledger.not_once(logs)],
            "only a timeout made a move stale": [*ledger.wrongly_refused(logs)],
            "each watcher saw exactly the log": [*ledger.gaps(logs)],
            "each match that ended or was voided is in the feed exactly once": [*reader.not_once(logs)],
            "play went on, with no unexpected answer": ledger.surprises,
            "no traceback is in a server's log": [found for server in cluster.servers for found in _tracebacks(server)],
            "`verify` passes": _verify(cluster.a, len(logs)),
        }
        kinds, notes = Counter(fault.kind for step in steps for fault in step), Counter(ledger.notes)
        counts = {
            "faults": kinds.total(),
            **{kind: kinds[kind] for kind in breaking.KINDS},
            "pairs of faults that overlapped": sum(len(step) > 1 for step in steps),
            "moves": len(ledger.accepted),
            "moves that lost to the clock": len(ledger.refused),
            "writes that shared a commit": int(cluster.postgres.execute(SHARED_COMMITS)[0][0]),
            "acks on sockets": notes["acks"],
            "tries sent to both servers at once": notes["twins"],
            "retries": notes["retries"],
            "matches": len(logs),
            "rated matches": notes["rated"],
            "voided matches": notes["voided"],
            "times that a watcher resumed": notes["watches"] - len(ledger.watched),
            "entries read from the feed": len(reader.entries),
            "seconds": round(time.monotonic() - started),
        }
    return Report(counts, violations)


def _tracebacks(server: Any) -> list[str]:
    return [f"{server.log_path.name}: Traceback{rest[:3000]}" for rest in server.log.split("Traceback")[1:]]


def _verify(server: Any, matches: int) -> list[str]:
    """The last void's re-rating may still be under way, so a failure counts only if it lasts."""
    for pause in (0, RERATING_SECONDS):
        time.sleep(pause)
        command, seconds = [*server.program, "verify"], PATIENCE + matches / 5
        done = subprocess.run(command, env=server.env, capture_output=True, text=True, timeout=seconds)
        if done.returncode == 0:
            return []
    return [(done.stdout + done.stderr)[-3000:]]
