"""A site has no sandbox, and a sandbox leaves a site alone."""

import json
import socket

import pytest

from tests.support.client import ME, OPEN, invalid, ok, refused
from tests.support.sandbox import Sandbox
from tests.support.server import Server


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_site_has_none_of_the_routes(server):
    assert ok(server.api.get("/app"))["sandbox"] is False
    for method, path in (("GET", ""), ("POST", "/dice"), ("POST", "/clock"), ("GET", "/mail")):
        refused(server.api.request(method, f"/sandbox{path}"), 404, "not_found")


def test_a_site_cannot_install_the_sandbox(own_server):
    (own_server.folder / "mine.py").write_text("from config.settings import *\nINSTALLED_APPS += ['games.sandbox']")
    done = own_server.run("serve", DJANGO_SETTINGS_MODULE="mine", PYTHONPATH=str(own_server.folder))
    assert done.returncode == 1 and "Take games.sandbox out of INSTALLED_APPS" in done.stderr


def test_it_refuses_a_database(bare_server):
    done = bare_server.run("serve", "--sandbox", DATABASE_URL=f"sqlite:///{bare_server.folder}/real.sqlite3")
    assert done.returncode == 1 and done.stderr.startswith("DATABASE_URL cannot be used with --sandbox")
    assert not (bare_server.folder / "real.sqlite3").exists()


@pytest.mark.slow
def test_with_a_sites_settings_it_touches_no_file_calls_nobody_and_leaves_nothing(tmp_path):
    with Server(tmp_path / "site", DATABASE_URL="") as site:
        real = site.start().api.guest()
        site.stop()
    data = site.folder / "data"
    mine = f"from config.settings import *\nDATABASES['default']['NAME'] = {str(data / 'shutthebox.sqlite3')!r}"
    (tmp_path / "mine.py").write_text(mine)
    before = files(data)
    with socket.create_server(("127.0.0.1", 0)) as outside:
        address = f"127.0.0.1:{outside.getsockname()[1]}"
        env = {
            "STB_DATA_DIR": str(data),
            "STB_PUBLIC_URL": "https://game.example.org",
            "EMAIL_URL": f"smtp://{address}",
            "REDIS_URL": f"redis://{address}",
            "STB_WEBHOOK_URL": f"http://{address}/hook",
            "STB_WEBHOOK_SECRET": "whsec_" + "A" * 32,
            "STB_PUSH": json.dumps({"web": {"contact": "mailto:ops@example.org"}}),
            "STB_OIDC_PROVIDERS": json.dumps({"test": {"issuer": f"http://{address}", "audiences": ["app"]}}),
        }
        with Sandbox(tmp_path / "sandbox", **env) as sandbox:
            api = sandbox.start("--demo", "--settings", "mine", "--pythonpath", str(tmp_path)).api
            refused(real.on(sandbox).get("/me"), 401, "unauthenticated")
            assert invalid(api.get("/sandbox", {"Host": "game.example.org"})) == {"Host"}
            ana, bia = api.register(email="ana@example.org"), api.guest()
            bia.do(ana.create(ME, OPEN | {"for": bia.id}), "join")
            sandbox.skip(minutes=1)
            app = ok(api.get("/app"))
            assert (len(sandbox.mail()), app["push_services"], app["oidc_providers"]) == (1, [], [])
            assert [*sandbox.folder.glob("shutthebox-sandbox-*/*.sqlite3")] and sandbox.stop() == 0
        outside.setblocking(False)
        with pytest.raises(BlockingIOError):
            outside.accept()
    assert files(data) == before and [*sandbox.folder.iterdir()] == [sandbox.log_path]
