"""The faults that a cluster can be given, and a seeded plan of them."""

import os
import random
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import Any, NamedTuple

from tests.support.programs import PATIENCE, children


@contextmanager
def killed(server: Any) -> Iterator[None]:
    assert server.process.poll() is None, "A server had ended by itself."
    server.kill()
    yield
    server.start()


@contextmanager
def terminated(server: Any) -> Iterator[None]:
    server.process.terminate()
    yield
    assert (status := server.process.wait(PATIENCE)) == 0, f"A server ended with status {status} after SIGTERM."
    server.start()


@contextmanager
def frozen(program: Any) -> Iterator[None]:
    # The parent stops first, so that it starts no child that the listing misses.
    program.process.send_signal(signal.SIGSTOP)
    with ExitStack() as thaw:
        thaw.callback(program.process.send_signal, signal.SIGCONT)
        for child in children(program.process.pid):
            with suppress(ProcessLookupError):
                os.kill(child, signal.SIGSTOP)
                thaw.callback(os.kill, child, signal.SIGCONT)
        yield


@contextmanager
def crashed(program: Any) -> Iterator[None]:
    program.crash()
    yield
    program.start()


@contextmanager
def shut_down(postgres: Any) -> Iterator[None]:
    postgres.process.send_signal(signal.SIGINT)
    postgres.process.wait(PATIENCE)
    yield
    postgres.start()


@contextmanager
def disconnected(postgres: Any) -> Iterator[None]:
    postgres.execute(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
        " WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()"
    )
    yield


# Each kind, with the parts of the cluster that it can strike.
KINDS: dict[str, tuple[Callable[[Any], AbstractContextManager[None]], Sequence[str]]] = {
    "a server is killed": (killed, ["a", "b"]),
    "a server is told to stop": (terminated, ["a", "b"]),
    "a server freezes": (frozen, ["a", "b"]),
    "PostgreSQL crashes": (crashed, ["postgres"]),
    "PostgreSQL shuts down": (shut_down, ["postgres"]),
    "PostgreSQL freezes": (frozen, ["postgres"]),
    "PostgreSQL ends its connections": (disconnected, ["postgres"]),
    "Redis is killed": (crashed, ["redis"]),
    "Redis freezes": (frozen, ["redis"]),
}
# A server cannot start without its database, but must without Redis.
_MENDING_ORDER = ["postgres", "a", "b", "redis"]


class Fault(NamedTuple):
    kind: str
    target: str
    seconds: float  # until the next fault of its step, or the mending


def plan(count: int, seed: int) -> list[list[Fault]]:
    """Steps of one fault, or of two that overlap. A longer plan with the same seed begins with the same faults."""
    chance = random.Random(seed)
    steps: list[list[Fault]] = []
    for _ in range(count):
        kind = chance.choice([*KINDS])
        # The long ones outlast a client's patience, the timeout for connecting and the clocks' heartbeat.
        seconds = chance.uniform(3, 6) if chance.random() < 0.08 else chance.uniform(0, 0.8)
        fault = Fault(kind, chance.choice(KINDS[kind][1]), seconds)
        if chance.random() < 0.3 and steps and len(steps[-1]) == 1 and steps[-1][0].target != fault.target:
            steps[-1].append(fault)
        else:
            steps.append([fault])
    return steps


def inflict(cluster: Any, step: Sequence[Fault]) -> None:
    """Return once all is running again."""
    with ExitStack() as mending:
        places = {target: mending.enter_context(ExitStack()) for target in reversed(_MENDING_ORDER)}
        for fault in step:
            places[fault.target].enter_context(KINDS[fault.kind][0](getattr(cluster, fault.target)))
            time.sleep(fault.seconds)
