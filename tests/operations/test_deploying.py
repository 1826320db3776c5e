"""docs/deploy.md and its systemd unit, on a machine that is a temporary folder."""

import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from config.server.workers import STOP_SECONDS
from tests.support.client import Client, play_out
from tests.support.postgres import Postgres, program
from tests.support.programs import children, eventually, find, free_port, is_listening
from tests.support.redis import Redis
from tests.support.server import PROJECT
from tests.support.units import Unit

pytestmark = [pytest.mark.services, pytest.mark.timeout(600)]
PAGE = (PROJECT / "docs/deploy.md").read_text()
FOLDERS = "docs etc/nginx/conf.d etc/ssl/dice etc/systemd/system etc/cron.daily usr/local/bin var/lib"


class Machine(ExitStack):
    """It starts as the page's `console` blocks leave it: with two versions installed, and a certificate."""

    def __init__(self, root):
        super().__init__()
        self.root, self.units, self.nginx = root, {}, None
        self.ports = {port: free_port() for port in (80, 443, 8001, 8002)}
        self.site = f"https://localhost:{self.ports[443]}"
        self.replacements = {
            r"(/usr/sbin/)?runuser -u \w+ -- | -[og] shutthebox\b": "",
            r"(?<![\w/])/(etc|opt|usr/local|var/(lib|backups|www))/": rf"{root}\g<0>",
            r"listen (80|443)\b": lambda found: f"listen 127.0.0.1:{self.ports[int(found[1])]}",
            r"(?<=[:=])800[12]\b": lambda found: str(self.ports[int(found[0])]),
            r"https://\$SITE": self.site,
        }
        self.env = {
            "PATH": f"{root}/usr/local/bin:{Path(program('createdb')).parent}:{os.environ['PATH']}",
            "SITE": "localhost",
            "CURL_CA_BUNDLE": f"{root}/etc/ssl/dice/fullchain.pem",
        }
        for folder in FOLDERS.split():
            (root / folder).mkdir(parents=True)
        for name in ("docs/nginx.conf", "docs/shutthebox.service"):
            (root / name).write_text(self.localised((PROJECT / name).read_text()))
        for version in "12":
            (script := root / f"opt/shutthebox/{version}/bin/shutthebox").parent.mkdir(parents=True)
            script.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{PROJECT}/manage.py" "$@"\n')
            script.chmod(0o755)
        (root / "opt/shutthebox/current").symlink_to("1")
        self.shell(
            "cd etc/ssl/dice; openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
            " -keyout privkey.pem -out fullchain.pem"
        )

    def localised(self, text):
        for pattern, replacement in self.replacements.items():
            text = re.sub(pattern, replacement, text)
        return text

    def follow(self, *headings):
        """Run the `sh` blocks under these headings, and return what they print."""
        printed = ""
        for heading in headings:
            section = re.search(rf"(?ms)^##+ {heading}\n(.*?)^##", PAGE)[1]
            blocks = re.findall(r"(?ms)^```sh\n(.*?)^```", section)
            assert blocks, heading
            variables = ""
            for part in re.split(r"(?m)^(systemctl .*)\n", self.localised("".join(blocks))):
                if part.startswith("systemctl "):
                    self.systemctl(*part.split()[1:])
                else:
                    printed += self.shell(variables + part)
                    variables += "".join(re.findall(r"(?m)^BACKUP=.*\n", part))
        return printed

    def shell(self, script):
        command = ["bash", "-euo", "pipefail", "-c", script]
        done = subprocess.run(command, env=self.env, cwd=self.root, capture_output=True, text=True, timeout=180)
        logs = "".join(unit.log_path.read_text() for unit in self.units.values())
        assert done.returncode == 0, script + done.stdout + done.stderr + logs
        return done.stdout

    def systemctl(self, verb, *names):
        if (verb, *names) == ("reload", "nginx"):
            return self._reload_nginx()
        if verb == "enable":
            verb, (now, name), names = "start", names, names[1:]
            assert now == "--now"
            self.units[name] = Unit(self.root / f"etc/systemd/system/{name}.service")
            self.callback(self.units[name].kill)
        for name in names:
            getattr(self.units[name], verb)()

    def _reload_nginx(self):
        if self.nginx:
            self.nginx.kill()
            self.nginx.wait(30)
        folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        sites = f"{folders} access_log off; include etc/nginx/conf.d/*.conf;"
        (self.root / "nginx.conf").write_text(f"daemon off; master_process off; pid pid; events {{}} http {{{sites}}}")
        command = [find("nginx"), "-p", self.root, "-c", "nginx.conf", "-e", "error.log"]
        self.nginx = self.enter_context(subprocess.Popen(command))
        self.callback(self.nginx.kill)
        eventually(lambda: is_listening(self.ports[80]))

    def client(self, url):
        return self.enter_context(httpx.Client(base_url=url, verify=False, trust_env=False, timeout=60))

    def wait_for_the_servers(self):
        for port in [*self.ports.values()][2 : 2 + len(self.units)]:
            assert self.shell(f"curl -fs --retry 60 --retry-delay 1 --retry-connrefused 127.0.0.1:{port}/readyz")

    def install_postgres_and_redis(self):
        postgres, redis = Postgres(), self.enter_context(Redis())
        postgres.settings.append(f"unix_socket_directories={postgres.folder}")
        self.enter_context(postgres)
        self.env |= {"PGHOST": str(postgres.folder), "PGPORT": str(postgres.port), "PGUSER": "postgres"}
        self.replacements |= {
            "/var/run/postgresql": f"{postgres.folder}&port={postgres.port}",
            "redis://127.0.0.1:6379": redis.url,
        }


@pytest.fixture
def machine(tmp_path):
    with Machine(tmp_path) as machine:
        yield machine


def test_systemd_accepts_the_unit_and_finds_it_well_confined(machine):
    def analyze(*arguments):
        command = [find("systemd-analyze"), *arguments, machine.root / "docs/shutthebox.service"]
        return subprocess.run(command, capture_output=True, text=True, timeout=60)

    # A line that it does not understand is only a warning.
    verified = analyze("verify")
    assert verified.returncode == 0 and "shutthebox.service" not in verified.stderr, verified.stderr
    assert analyze("security", "--offline=true", "--threshold=30").returncode == 0


def test_the_units_command_serves_and_stops_cleanly_on_its_signal(machine):
    assert machine.follow("Write the settings", "Start the server") == '{"status":"ok"}'
    unit, ana = machine.units["shutthebox"], Client(machine.client(f"http://127.0.0.1:{machine.ports[8001]}")).guest()
    assert int(unit.value("TimeoutStopSec")) > STOP_SECONDS
    with ana.watch(ana.create()) as socket:
        socket.next("update")
        unit.stop()
        assert socket.closing() == (4503, "unavailable")
    assert (machine.root / "var/lib/shutthebox/shutthebox.sqlite3").exists()


def test_the_page_from_an_empty_machine_to_an_upgrade_and_back(machine):
    machine.follow("Write the settings", "Start the server", "Add the shutthebox command", "Put nginx in front")
    plain = machine.client(f"http://127.0.0.1:{machine.ports[80]}")
    assert plain.get("/daily?a=1").headers["Location"] == f"{machine.site}/daily?a=1"
    ana = Client(machine.client(machine.site.replace("localhost", "127.0.0.1"))).guest()
    match = play_out(ana.create(), ana)

    assert machine.follow("Back up every day", "Test a backup", "Restore a backup").count("Verified 1 matches") == 2
    machine.wait_for_the_servers()
    assert ana.fetch(match) == match

    machine.install_postgres_and_redis()
    assert "Restored 1 matches" in machine.follow("Move to PostgreSQL and Redis", "Add a second server")
    assert "Verified 1 matches" in machine.follow("Backups on PostgreSQL")
    machine.wait_for_the_servers()
    workers = {worker for unit in machine.units.values() for worker in children(unit.process.pid)}
    assert len(workers) == 4

    for heading, version in (("Upgrading", "2"), ("Rolling back", "1")):
        machine.follow(heading)
        assert (machine.root / "opt/shutthebox/current").resolve().name == version
    assert not any(Path(f"/proc/{worker}").exists() for worker in workers)
    assert ana.fetch(match) == match and play_out(ana.create(), ana)["status"] == "finished"
