"""The JavaScript library, packed and installed as a studio gets it. The programs are in app/."""

import json
import os
import re
import signal
import subprocess
import tarfile

import pytest

from tests.sdk.running import TOOLS, run
from tests.support.backups import Backups
from tests.support.client import types
from tests.support.programs import eventually, find
from tests.support.server import PROJECT, Server

pytestmark = pytest.mark.services


def compile_typescript(app, *arguments):
    run(TOOLS / ".bin/tsc", "--strict", "--target", "es2022", *arguments, cwd=app)


def converse(app, script, server, *arguments, **actions):
    """Run a program that prints the name of an action, and waits for it to be done. Its last line is its result."""
    command = [find("node"), script, server.url, *arguments]
    with subprocess.Popen(command, cwd=app, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as program:
        try:
            while (line := program.stdout.readline().strip()) in actions:
                actions[line]()
                print("done", file=program.stdin, flush=True)
            program.stdin.close()
            # It ends by itself only if closing the sockets has left no timer behind.
            assert program.wait(30) == 0
        finally:
            program.kill()
    return json.loads(line)


def test_the_package_holds_the_library_and_its_types_and_needs_nothing(packed):
    with tarfile.open(packed) as archive:
        names = {name.removeprefix("package/") for name in archive.getnames()}
        manifest = json.load(archive.extractfile("package/package.json"))
    sources = {file.name for file in (PROJECT / "games/static/sdk").iterdir()}
    assert names == sources | {name.replace(".js", ".d.ts") for name in sources if name.endswith(".js")} | {
        "schema.d.ts"
    }
    assert not [field for field in manifest if "dependencies" in field.lower()]


def test_the_readmes_example_plays_a_match(packed, server, tmp_path):
    readme = (PROJECT / "games/static/sdk/README.md").read_text()
    commands, example = re.findall(r"^```\w+\n(.*?)^```", readme, re.MULTILINE | re.DOTALL)
    (tmp_path / "checkout").mkdir()
    (tmp_path / "checkout/dist").symlink_to(packed.parent)
    run("bash", "-ec", commands.removeprefix("make sdk\n"), cwd=tmp_path / "checkout")
    (tmp_path / "my-app/play.mjs").write_text(example.replace("http://localhost:8000", server.url))
    printed = run(find("node"), "play.mjs", cwd=tmp_path / "my-app")
    assert "1 match_created" in printed and "match_finished" in printed
    assert f"{{ ok: true, rolls: {printed.count('dice_rolled')} }}" in printed


def test_every_operation_has_exact_types(app, server):
    lines = ['import type { Client } from "shutthebox-client";', "declare const api: Client;"]
    for path, operations in server.api.get("/openapi.json").json()["paths"].items():
        for method, operation in operations.items():
            keyed = any(parameter["name"] == "Idempotency-Key" for parameter in operation.get("parameters", ()))
            name = "command" if keyed and method == "post" else method
            lines.append(f'api.{name}<"{path.removeprefix("/api/v1")}">;')
    (app / "operations.ts").write_text("\n".join(lines))
    # As an app with a bundler has it, and without Node's types.
    options = ["--noEmit", "--module", "esnext", "--moduleResolution", "bundler", "--typeRoots", "none"]
    compile_typescript(app, *options, "operations.ts", "types.ts")


def test_a_typescript_app_loses_and_doubles_nothing_when_the_server_is_killed(app, own_server):
    compile_typescript(app, "--module", "nodenext", "--lib", "es2022", "restart.ts")
    server = own_server.start()
    seen = converse(
        app,
        "restart.js",
        server,
        freeze=lambda: os.killpg(server.process.pid, signal.SIGSTOP),
        kill=server.kill,
        start=server.start,
    )
    log = server.api.log(seen["match"])
    assert seen["watched"] == log and seen["answered"] == log
    assert seen["dice"] == {"ok": True, "rolls": types(log).count("dice_rolled")}
    assert seen["connected"] == {"match": [True, False, True], "mine": [True, False, True]}
    assert len(seen["mine"]) == len(set(seen["mine"])) and seen["lists"] == 1
    assert seen["matches"] == 3
    server.assert_verifies()


@pytest.mark.parametrize("since", ["less", "as much, in a new watch", "more"])
def test_a_watcher_starts_again_when_the_server_is_restored_from_a_backup(app, tmp_path, since):
    with Server(tmp_path, DATABASE_URL="") as server:
        backups = Backups(server.start())
        seen = converse(app, "restore.js", server, since, backup=backups.take, restore=backups.restore)
        assert seen["resets"] == 1 and seen["events"] == server.api.log(seen["match"])


def test_the_dice_check_passes_honest_restores_and_fails_forged_ones(app, tmp_path):
    with Server(tmp_path, DATABASE_URL="") as server:
        backups = Backups(server.start())
        assert converse(app, "reseed.js", server, backup=backups.take, restore=backups.restore) == {"reseeds": 2}


def test_an_outdated_app_is_refused_on_calls_and_sockets_and_told_the_minimum(app, own_server):
    own_server.start().shell("from accounts.models import AppSettings; AppSettings.objects.create(min_ios='1.10.0')")
    eventually(lambda: own_server.api.get("/app").json()["min_versions"])
    refusal = {"code": "app_outdated", "min_version": "1.10.0"}
    seen = converse(app, "outdated.js", own_server)
    assert seen == {"call": refusal, "socket": refusal, "minimum": "1.10.0"}


@pytest.mark.parametrize("subject", ["calls", "sessions", "sockets", "playing"])
def test_on_a_phone(app, server, subject):
    env = os.environ | {"SERVER": server.url}
    printed = run(
        find("node"), "--experimental-vm-modules", "--test-reporter=tap", f"{subject}.test.js", cwd=app, env=env
    )
    assert re.search(r"^# pass [1-9]", printed, re.MULTILINE), printed


def test_devices_change_one_value_without_losing_or_doubling_a_change(app, server):
    assert converse(app, "data.js", server) == {
        "before": None,
        "plays": "5",
        "lost": "unreachable",
        "swapped": ["aborted", None],
        "avatars": ["fox", "fox", None, None],
    }
