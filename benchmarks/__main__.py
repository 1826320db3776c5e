"""`python -m benchmarks [PART…]` prints the tables of docs/performance.md."""

import os
import sys
import tempfile

import django


def main(names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"DJANGO_SETTINGS_MODULE": "config.settings", "STB_DATA_DIR": folder}
        django.setup()
        from benchmarks import (
            alone,
            contest,
            far,
            faults,
            feed,
            friends,
            jobs,
            overload,
            release,
            scale,
            standings,
            storage,
            visit,
        )
        from tests.support.postgres import Postgres
        from tests.support.redis import Redis

        parts = {
            "visit": visit.run,
            "midnight": visit.midnight,
            "soak": visit.soak,
            "storage": storage.run,
            "contest": contest.run,
            "far": far.run,
            "overload": overload.run,
            "alone": alone.run,
            "scale": scale.run,
            "friends": friends.run,
            "standings": standings.run,
            "jobs": jobs.run,
            "feed": feed.run,
            "faults": faults.run,
            "release": release.run,
            "release-overload": release.under_overload,
        }
        if unknown := set(names) - parts.keys():
            sys.exit(f"There is no part called {unknown.pop()!r}. The parts are {', '.join(parts)}.")
        for name in names or parts:
            with Postgres() as postgres, Redis() as redis:
                parts[name](postgres.url, redis.url)


main(sys.argv[1:])
