"""Move this process's time, and do what the server's clock loop would."""

from datetime import UTC, datetime, timedelta

from games.live.clock import NEVER, OUTAGE, look

FOR_EVER = timedelta(days=36500)


class Clock:
    def __init__(self, api):
        self.api, self.time = api, datetime(2030, 1, 31, 12, tzinfo=UTC)

    def now(self):
        """Each reading is a millisecond later, so that things keep their order."""
        self.time += timedelta(milliseconds=1)
        return self.time

    def run_without_ticking(self, seconds):
        self.time += timedelta(seconds=seconds)

    def run(self, seconds, tolerance=FOR_EVER):
        """Time passes while the server is up."""
        self.run_without_ticking(seconds)
        found = look(tolerance, [], NEVER, timedelta(0), clocks_run=True)
        for timeout, key in found.timeouts:
            timeout(key, found.until)
        return self

    def skip(self, seconds):
        """Time passes while the server is down."""
        return self.run(seconds, OUTAGE)

    def fetch(self, match):
        return self.api.fetch(match)
