import pytest

from accounts.notices.push import transport
from config.env import push_services
from tests.support.push_services import PushServices


@pytest.fixture
def stand_ins(tmp_path):
    with PushServices(tmp_path) as running:
        yield running


@pytest.fixture
def services(stand_ins, settings, monkeypatch, clock):
    """This process is set up to push to the stand-ins."""
    for name, value in stand_ins.env.items():
        monkeypatch.setenv(name, value)
    settings.PUSH = push_services.push()
    yield stand_ins
    transport.close_connection()


@pytest.fixture(params=["apns", "fcm", "web"])
def service(request, services):
    return getattr(services, request.param)
