"""A real `serve --sandbox` process."""

from datetime import datetime, timedelta

from tests.support.client import ok
from tests.support.server import Server
from tests.support.service import Service


class Sandbox(Server):
    def __init__(self, folder, **env):
        # In place of the tests' own database. A sandbox that is killed leaves its file in TMPDIR.
        super().__init__(folder, **{"DATABASE_URL": "", "TMPDIR": str(folder)} | env)

    def launch(self, *arguments):
        return super().launch("--sandbox", *arguments)

    @property
    def service(self):
        return Service(self.http, ok(self.api.get("/sandbox"))["key"])

    def dice(self, match, *rolls):
        ok(self.api.post("/sandbox/dice", {"match": match["id"], "rolls": rolls}), 204)
        return match

    def skip(self, **span):
        moved = self.api.post("/sandbox/clock", {"seconds": timedelta(**span).total_seconds()})
        return datetime.fromisoformat(ok(moved)["now"])

    def mail(self):
        return ok(self.api.get("/sandbox/mail"))["results"]


# For one seat, by the rules that are the default.
SHUTS_ALL = [(4, 5), (4, 4), (3, 4), (3, 3), (2, 3), (2, 2), (1, 2), (1, 2)]
# Whole turns, when the first option is always taken.
LEAVES_43, LEAVES_40 = [(1, 1), (1, 1)], [(1, 2), (1, 1), (1, 1)]
