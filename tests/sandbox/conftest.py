import pytest

from tests.support.sandbox import Sandbox


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("sandbox"), STB_RATE_LIMITS="on") as server:
        yield server.start()
        assert "Traceback" not in server.log
