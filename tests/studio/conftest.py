import pytest

from games.studio import keys
from tests.accounts.conftest import issuer  # noqa: F401
from tests.support.service import Service


@pytest.fixture
def service(api):
    return Service(api.http, keys.create("rewards", can_write=True)[1])
