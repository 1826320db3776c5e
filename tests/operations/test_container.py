"""No container engine is needed: the compose file is validated, and the image's commands are run outside one."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx
import pytest
import yaml

from tests.support.client import Client, play_out
from tests.support.programs import eventually, find, free_port
from tests.support.server import PROJECT

pytestmark = [pytest.mark.services, pytest.mark.timeout(900)]


@pytest.fixture
def config(tmp_path):
    """What compose makes of its file, with these lines in .env."""
    shutil.copy(PROJECT / "docker-compose.yml", tmp_path)

    def config(settings):
        (tmp_path / ".env").write_text(settings)
        command, env = [find("docker-compose"), "config"], {"PATH": os.environ["PATH"]}
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=120)

    return config


def test_the_compose_file_is_valid_and_has_no_default_secret(config):
    refusal = config("")
    assert refusal.returncode != 0 and "POSTGRES_PASSWORD" in refusal.stderr
    services = yaml.safe_load(config("POSTGRES_PASSWORD=chosen").stdout)["services"]
    assert services["server"]["environment"]["PGPASSWORD"] == "chosen"
    assert all("healthcheck" in services[name] for name in services["server"]["depends_on"])
    assert services["server"]["environment"]["DATABASE_URL"] == "postgres://shutthebox@postgres/shutthebox"
    assert services["server"]["environment"]["REDIS_URL"] == "redis://redis:6379"
    assert "backups:/backups" in str(services["server"]["volumes"])


def test_the_compose_file_overrides_no_setting(config):
    chosen = {"DATABASE_URL": "postgres://u:p@db/dice?sslmode=require", "REDIS_URL": "rediss://r/1", "STB_DEBUG": "on"}
    lines = "".join(f"{name}={value}\n" for name, value in chosen.items())
    server = yaml.safe_load(config(f"POSTGRES_PASSWORD=x\nSTB_WORKERS=4\n{lines}").stdout)["services"]["server"]
    assert server["environment"].items() >= (chosen | {"STB_WORKERS": ""}).items()
    assert server["command"][-2:] == ["--workers", "4"]


@pytest.fixture
def root():
    """Stands in for the image's file system. Unlike tmp_path, its user can enter it."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


def test_the_images_own_commands_make_a_healthy_server_that_is_not_root(root):
    port, am_root = free_port(), os.geteuid() == 0
    text = (PROJECT / "Dockerfile").read_text().replace("\\\n", " ").replace("8000", str(port))
    text = re.sub(r"(?<=[ =])/(src|opt|data|backups)", rf"{root}/\1", text).replace("0.0.0.0", "127.0.0.1")
    assert "\nUSER 10001:10001\n" in text
    if not am_root:
        text = text.replace("-o 10001 -g 10001", "")
    steps = [line.partition(" ")[::2] for line in text.splitlines()]
    for name in re.findall(r"^!(.+)", (PROJECT / ".dockerignore").read_text(), re.MULTILINE):
        (root / "src").mkdir(exist_ok=True)
        (shutil.copytree if (PROJECT / name).is_dir() else shutil.copy)(PROJECT / name, root / "src" / name)
    # Root's own Python may be in a folder that the image's user cannot read.
    (root / "python").symlink_to("/usr/bin/python3" if am_root else sys.executable)
    path = f"{root}:{os.environ['PATH']}"
    for command in (command for word, command in steps if word == "RUN"):
        subprocess.run(command, shell=True, check=True, env=os.environ | {"PATH": path}, timeout=600)

    last = dict(steps)
    env = dict(pair.replace("$PATH", path).split("=", 1) for pair in shlex.split(last["ENV"]))
    as_user = {"env": env, "cwd": last["WORKDIR"]} | ({"user": 10001, "group": 10001} if am_root else {})
    health = json.loads(last["HEALTHCHECK"].partition("CMD")[2])

    def run(*command):
        return subprocess.run(command, capture_output=True, timeout=120, **as_user).returncode

    assert run(*health) == 1
    with subprocess.Popen(json.loads(last["CMD"]), **as_user) as server:
        try:
            eventually(lambda: run(*health) == 0, 90)
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as http:
                ana = Client(http).guest()
                assert play_out(ana.create(), ana)["status"] == "finished"
            assert run("shutthebox", "backup", "monday") == 0
            server.terminate()
            server.wait(40)
        finally:
            server.kill()
    assert (root / "backups/monday").exists() and (root / "backups/data").samefile(root / "data")
    assert server.returncode == 0 and (root / "data/shutthebox.sqlite3").exists()
