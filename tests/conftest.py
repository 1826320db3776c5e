import httpx
import pytest
from hypothesis import HealthCheck, settings

from accounts.models import Player
from accounts.services import app_settings, staff
from common import times
from common.limits import counters
from common.runtime.jobs import kinds
from games.engine import dice
from games.store import heartbeat
from tests.support.client import PASSWORD, Client
from tests.support.clock import Clock
from tests.support.database import empty, remember_as_empty
from tests.support.handler import Handler, close_the_lanes_connections
from tests.support.programs import PATIENCE
from tests.support.server import Server
from tests.support.staff import Staff

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def migrated(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        remember_as_empty()


@pytest.fixture
def transactional_db(migrated, django_db_blocker):
    """In place of pytest-django's, which knows by this name that a database is needed."""
    with django_db_blocker.unblock():
        yield
        empty()


@pytest.fixture
def database(transactional_db):
    """A database with real commits."""
    yield
    app_settings.current.cache_clear()


@pytest.fixture(autouse=True)
def no_rate_counts():
    yield
    counters._here.clear()


@pytest.fixture(scope="session")
def handler(django_db_setup):
    yield Handler()
    close_the_lanes_connections()


@pytest.fixture
def api(database, handler):
    """An anonymous caller of the API, in this process."""
    with httpx.Client(transport=handler, base_url="http://localhost") as http:
        yield Client(http)


@pytest.fixture
def ana(api):
    return api.guest("Ana")


@pytest.fixture
def bia(api):
    return api.guest("Bia")


@pytest.fixture
def root(database):
    return Staff(Player.objects.create_superuser("root", PASSWORD))


@pytest.fixture
def moderator(api):
    player = Player.objects.get(id=api.register("mod").id)
    staff.appoint(player)
    return Staff(player)


@pytest.fixture
def loaded_dice(monkeypatch):
    """Call it with the next rolls. After those the dice are fair again. A roll that is decided twice stays the same."""
    queue, thrown, fair = [], {}, dice.throw

    def throw(*roll):
        if queue and roll not in thrown:
            thrown[roll] = queue.pop(0)
        return thrown.get(roll) or fair(*roll)

    monkeypatch.setattr(dice, "throw", throw)
    return lambda *rolls: queue.extend(rolls)


@pytest.fixture
def clock(api, monkeypatch):
    """Time stands nearly still, on a server that has been up for a while."""
    clock = Clock(api)
    monkeypatch.setattr(times, "now", clock.now)
    monkeypatch.setattr(heartbeat, "resumed_at", heartbeat.resumed_at)
    return clock.run(0).run(100)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A running server process that tests share."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running.start()


@pytest.fixture
def own_server(tmp_path):
    """A server that is not started yet, with a database to itself."""
    with Server(tmp_path) as unstarted:
        yield unstarted


@pytest.fixture
def bare_server(tmp_path):
    """The same, with no tables yet."""
    with Server(tmp_path, bare=True) as unstarted:
        yield unstarted


@pytest.fixture(autouse=True)
def requests_finish_their_jobs(monkeypatch):
    """No worker runs in this process, so a busy machine must not leave half a job to one."""
    monkeypatch.setattr(kinds, "QUICK_START_SECONDS", PATIENCE)
    monkeypatch.setattr(kinds, "SLOW_START_SECONDS", PATIENCE)
