"""Start the contenders on loopback, put them under load, and sum up what comes back."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from tests.support.programs import eventually, find, free_port, is_listening
from tests.support.server import PROJECT, Server

NODE = Path(__file__).parent / "node"
ROUNDS = 5
THIS_CODE = (sys.executable, str(PROJECT / "manage.py"))
Figures = dict[str, Any]
Results = dict[str, list[Figures]]


class Contender(NamedTuple):
    server: str  # ours or peer
    port: int
    pid: int

    def load(self, job: str, **options: Any) -> Figures:
        order = json.dumps({"job": job} | self._asdict() | options)
        done = subprocess.run([find("node"), NODE / "load.js", order], stdout=subprocess.PIPE, check=True, timeout=1800)
        return json.loads(done.stdout)


@contextmanager
def our_server(
    database_url: str = "", redis_url: str = "", limits: bool = False, program: Sequence[str] = THIS_CODE
) -> Iterator[Any]:
    """Not started yet. Without URLs, it is the default set-up on SQLite. `limits` count by X-Forwarded-For."""
    limiting = {"STB_RATE_LIMITS": "on", "STB_TRUSTED_PROXIES": "1"} if limits else {}
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder, program, DATABASE_URL=database_url, REDIS_URL=redis_url, **limiting) as server,
    ):
        yield server
        assert not server.log_path.exists() or "Traceback" not in server.log, server.log


def fill(env: dict[str, str], *counts: int, module: str = "filling") -> None:
    command = [sys.executable, "-m", f"benchmarks.{module}", *map(str, counts)]
    subprocess.run(command, env=env | {"DJANGO_SETTINGS_MODULE": "config.settings"}, cwd=PROJECT, check=True)


def on_daphne(server: Any) -> Contender:
    return Contender("ours", server.start().port, server.process.pid)


@contextmanager
def on_uvicorn(server: Any) -> Iterator[Contender]:
    port = free_port()
    command = [sys.executable, "-m", "uvicorn", "config.asgi:application", f"--port={port}", "--log-level=warning"]
    with _running(
        "ours", port, [*command, "--ws-per-message-deflate=false"], server.env | {"STB_LOG_LEVEL": "warning"}
    ) as contender:
        yield contender


@contextmanager
def peer(database_url: str = "") -> Iterator[Contender]:
    port = free_port()
    command = [find("node"), str(NODE / "peer.js"), str(port), *filter(None, [database_url])]
    with _running("peer", port, command, os.environ | {"NODE_ENV": "production"}) as contender:
        yield contender


@contextmanager
def at_a_distance(database_url: str, milliseconds: int) -> Iterator[str]:
    port, target = free_port(), urlsplit(database_url).port
    command = [find("node"), str(NODE / "delay.js"), *map(str, (port, target, milliseconds))]
    with _running("delay", port, command, dict(os.environ)):
        yield database_url.replace(f":{target}/", f":{port}/")


@contextmanager
def _running(server: str, port: int, command: Sequence[str], env: dict[str, str]) -> Iterator[Contender]:
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: is_listening(port))
            yield Contender(server, port, process.pid)
        finally:
            process.kill()


def take_turns(entrants: dict[str, Callable[[], Figures]], rounds: int = ROUNDS, warm_ups: int = 1) -> Results:
    """The rounds that warm everything up come first, and are dropped. Every other round runs in the opposite order."""
    results: Results = {name: [] for name in entrants}
    for number in range(warm_ups + rounds):
        for name in list(entrants)[:: -1 if number % 2 else 1]:
            results[name].append(entrants[name]())
    return {name: figures[warm_ups:] for name, figures in results.items()}


def milliseconds(request: Callable[..., Any], *args: Any) -> float:
    began = time.perf_counter()
    request(*args).raise_for_status()
    return 1000 * (time.perf_counter() - began)


def ratio(results: Results, ours: str, theirs: str, figure: str) -> str:
    return spread([a[figure] / b[figure] for a, b in zip(results[ours], results[theirs], strict=True)])


def spread(values: Sequence[float], pattern: str = ".2f") -> str:
    """The median, with the range."""
    return f"{median(values):{pattern}} ({min(values):{pattern}} to {max(values):{pattern}})"


def show(*rows: Sequence[object]) -> None:
    """Print a Markdown table, whose first row is its head."""
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in rows]
    print(lines[0], "|---" * len(rows[0]) + "|", *lines[1:], "", sep="\n", flush=True)
