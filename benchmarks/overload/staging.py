"""What the rows of `overload` share: a server on a filled database, the load generator, and words for its tallies."""

import json
import re
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import psycopg

from benchmarks.rig import NODE, THIS_CODE, Figures
from tests.support.postgres import create_database
from tests.support.programs import find
from tests.support.server import PROJECT, Server


@contextmanager
def stage(
    postgres: str, shape: str, players: int, size: int, program: Sequence[str] = THIS_CODE
) -> Iterator[tuple[Any, Any]]:
    """A running server with its limits on and a database of its own, and what `filling` put there."""
    template, made = _filled(postgres, shape, players, size)
    name = f"stb_{secrets.token_hex(6)}"
    with psycopg.connect(postgres, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY file_copy")
    env = {"STB_RATE_LIMITS": "on", "STB_TRUSTED_PROXIES": "1"}
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder, program, DATABASE_URL=f"{postgres.rpartition('/')[0]}/{name}", **env) as server,
    ):
        yield server.start(), made
        if faults := server.log.count("Traceback"):
            first = server.log.partition("Traceback")[2][:2000]
            print(f"The server logged {faults} tracebacks. The first:{first}", file=sys.stderr)


@cache
def _filled(postgres: str, *shape: object) -> tuple[str, Any]:
    url = create_database(postgres)
    with tempfile.TemporaryDirectory() as folder, Server(folder, DATABASE_URL=url) as server:
        command = [sys.executable, "-m", "benchmarks.overload.filling", *map(str, shape)]
        env = server.env | {"DJANGO_SETTINGS_MODULE": "config.settings"}
        done = subprocess.run(command, env=env, cwd=PROJECT, stdout=subprocess.PIPE, check=True, timeout=900)
    return url.rpartition("/")[2], json.loads(done.stdout.splitlines()[-1])


@contextmanager
def generating(server: Any, job: str, **options: Any) -> Iterator[Figures]:
    """Run the body while the job is under way. Its figures are there afterwards."""
    figures: Figures = {}
    order = json.dumps({"port": server.port, "pid": server.process.pid} | options)
    command = [find("node"), NODE / "overload" / "main.js", job, order]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as node:
        assert node.stdin and node.stdout
        try:
            said = node.stdout.readline()
            yield figures
            node.stdin.close()
            figures |= json.loads(said + node.stdout.read())
        finally:
            node.kill()


def resident_mib(pid: int) -> float:
    found = re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) / 1024 if found else 0


def failures(counts: Mapping[str, int], *expected: str) -> str:
    """Every way of ending but success and those expected, such as "3 given up, 2 got 429"."""
    odd = {end: count for end, count in sorted(counts.items()) if not end.startswith("2") and end not in expected}
    return ", ".join(f"{count:,} {'got ' * end.isdigit()}{end}" for end, count in odd.items())


def told(tally: Figures) -> str:
    answered = sum(count for end, count in tally["counts"].items() if end.isdigit())
    slowest = f"slowest of {answered:,} in {tally['slowest']:.2f} s" if answered else "no answer"
    return f"{slowest}, {failures(tally['counts']) or 'none failed'}"
