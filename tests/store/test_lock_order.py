"""Whoever locks several players' totals takes the lowest id first, so that no two can wait for each other."""

from concurrent.futures import ThreadPoolExecutor
from uuid import UUID

import pytest
from django.db import connection, connections, transaction

from games.models import Standing
from games.store import standings
from games.store.ratings import Skill
from tests.support.programs import PATIENCE, eventually

pytestmark = pytest.mark.services  # SQLite has one lock for everything
# A set of these comes out with the higher one first.
LOW, HIGH = UUID(int=7), UUID(int=8)


def someone_waits():
    with connection.cursor() as cursor:
        return cursor.execute("SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))").fetchone()


@pytest.mark.parametrize(
    "lock_both", [lambda: standings.add([], {HIGH: Skill(), LOW: Skill()}), lambda: standings.recount([HIGH, LOW])]
)
def test_nothing_is_locked_while_a_lower_id_is_waited_for(database, lock_both):
    standings.lock([LOW, HIGH])
    with ThreadPoolExecutor(1) as rival:
        with transaction.atomic():
            standings.lock([LOW])
            locking = rival.submit(lock_both)
            eventually(someone_waits)
            assert Standing.objects.select_for_update(skip_locked=True).filter(pk=HIGH).exists()
        locking.result(PATIENCE)
        rival.submit(connections.close_all)
