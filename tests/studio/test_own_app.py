"""A studio's own Django app, written as docs/your-own-game.md says."""

import re

from tests.support.client import ok
from tests.support.server import PROJECT

PAGE = (PROJECT / "docs/your-own-game.md").read_text()
FILES = dict(re.findall(r"^```python\n# (\S+)\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL))


def write(server, *names):
    for name in names:
        (server.folder / name).parent.mkdir(exist_ok=True)
        (server.folder / name).write_text(FILES.get(name, ""))
    server.env |= {"DJANGO_SETTINGS_MODULE": "studio_settings", "PYTHONPATH": str(server.folder)}


def test_its_table_is_reported_until_it_is_declared_and_then_follows_its_player(own_server):
    write(own_server, "studio_settings.py", "shop/__init__.py", "shop/models.py")
    report = "shop.Purchase: (shutthebox.W006) Its column player_id names a player"
    assert report in own_server.run("makemigrations", "shop").stderr and report in own_server.run("check").stderr
    assert "shop.Purchase: Its column player_id names a player" in own_server.start().log
    own_server.stop()

    write(own_server, "shop/personal_data.py")
    assert own_server.run("check", "--fail-level", "WARNING").returncode == 0
    guest, owner = own_server.start().api.guest(), own_server.api.guest()
    purchases = "from shop.models import Purchase; purchases = Purchase.objects"
    own_server.shell(f"{purchases}; purchases.create(player_id={guest.id!r}, item='oak')")
    ok(owner.post("/me/merge", {"token": guest.token}))
    assert ok(owner.get("/me/export"))["purchases"] == ["oak"]
    ok(owner.post("/me/delete"), 204)
    assert own_server.shell(f"{purchases}; print(purchases.count())") == "0"
