"""Hold a lane's threads still, so that work has to wait for them."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from common.runtime import lanes
from tests.support.programs import PATIENCE, eventually


def waiting_in(lane):
    return sum(map(len, lane._waiting))


@contextmanager
def held(handler, *some):
    """Each thread that is let go takes all the moves that are waiting, so they are sure to be committed together."""
    release, begun = threading.Event(), []
    each = [lane for lane in set(some) for _ in range(lane.threads)]

    async def occupy():
        for lane in each:
            lanes.start(lambda: begun.append(1) or release.wait(PATIENCE), lane=lane)

    handler.run(occupy())
    try:
        eventually(lambda: len(begun) == len(each))
        yield
    finally:
        release.set()


def as_one_batch(handler, calls):
    """Make moves that all wait for the same turn, in this order, and return their answers."""
    patience, lanes.MOVES.patience = lanes.MOVES.patience, 10 * PATIENCE
    try:
        with ThreadPoolExecutor(len(calls)) as pool:
            with held(handler, lanes.MOVES):
                answers = []
                for call in calls:
                    answers.append(pool.submit(call))
                    eventually(lambda: waiting_in(lanes.MOVES) == len(answers))
            return [answer.result(PATIENCE) for answer in answers]
    finally:
        lanes.MOVES.patience = patience
