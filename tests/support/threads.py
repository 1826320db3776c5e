import threading
from concurrent.futures import ThreadPoolExecutor

from django.db import connections

from tests.support.programs import PATIENCE


def at_once(calls):
    """Release the calls together, each on its own thread, and return their results in order."""
    calls = list(calls)
    barrier = threading.Barrier(len(calls))

    def run(call):
        barrier.wait(PATIENCE)
        try:
            return call()
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls, timeout=2 * PATIENCE))
