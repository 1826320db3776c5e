"""The last release, taken from git history."""

import io
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing

from tests.support.server import PROJECT

RELEASE = "23ee349b8518c7d280a4497d81d9b5ec29b09026"
RESTORE_AS_IT_IS = """
from django.core.management import call_command; from games.services.play import reseeding
reseeding.unfinished = list
call_command("restore", {file!r})
"""
# A frozen database's answers. At its own address, with the clock set back and no jobs.
# Its challenges and contests have expired by now.
AS_IT_WAS = """
import io, json; from datetime import datetime; from django.core.management import call_command
from django.conf import settings; from django.test import Client; from common import times
frozen = json.loads(open({file!r}, "rb").read())
settings.PUBLIC_URL = "http://localhost:11708"
times.now = lambda: datetime.fromisoformat(frozen["at"])
def read(path):
    token = frozen["key" if path.startswith("/service") else "token"]
    return Client(headers={{"Authorization": "Bearer " + token, "Host": "localhost"}}).get("/api/v1" + path).json()
for commands in (["migrate", "verify"], ["rebuild", "verify"]):
    for command in commands:
        call_command(command, stdout=io.StringIO())
    print(json.dumps({{path: read(path) for path in frozen["answers"]}}))
print(json.dumps([*LogEntry.objects.order_by("id").values_list("user__username", "change_message")]))
"""


def check_out(folder):
    archive = subprocess.run(["git", "archive", RELEASE], cwd=PROJECT, capture_output=True, timeout=60)
    assert archive.returncode == 0, f"This needs a clone whose history holds {RELEASE}: {archive.stderr}"
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


def install(folder):
    """With the versions that it was tested on. Return its console script, as a `Server` takes it."""
    source, venv = check_out(folder / "source"), folder / "venv"
    subprocess.run([sys.executable, "-m", "venv", venv], check=True, timeout=120)
    command = [venv / "bin/pip", "install", "-q", "-c", source / "constraints.txt", source]
    subprocess.run(command, check=True, timeout=600)
    return [str(venv / "bin/shutthebox")]


def thaw(server, dump):
    """On SQLite the server will open the frozen database as it is. On PostgreSQL it is restored, but not reseeded."""
    (server.folder / "data").mkdir()
    with closing(sqlite3.connect(file := server.folder / "data/shutthebox.sqlite3")) as database:
        database.executescript(dump.read_text())
    if server.env.get("DATABASE_URL"):
        server.shell(RESTORE_AS_IT_IS.format(file=str(file)))


def keeps(now, released):
    """Whether an answer has all that the release's had, at any depth. It may have gained fields."""
    if isinstance(released, dict):
        return all(name in now and keeps(now[name], value) for name, value in released.items())
    if isinstance(released, list):
        return len(now) == len(released) and all(map(keeps, now, released))
    return now == released
