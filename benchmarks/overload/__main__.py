import sys

from benchmarks.overload import ROWS, run
from tests.support.postgres import Postgres

if unknown := set(sys.argv[1:]) - ROWS.keys():
    sys.exit(f"There is no row called {unknown.pop()!r}. The rows are {', '.join(ROWS)}.")
with Postgres() as server:
    run(server.url, "", sys.argv[1:] or ROWS)
