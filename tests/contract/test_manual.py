"""The examples in the README and the docs really run, and what the docs list is what the code has."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from common import ids, limits
from common.runtime.jobs import kinds
from tests.support.neighbours import Receiver
from tests.support.programs import eventually, free_port, is_listening
from tests.support.sandbox import Sandbox
from tests.support.server import PROJECT, Server


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (PROJECT / page).read_text(), re.MULTILINE | re.DOTALL)


def run_in_a_shell(server, blocks):
    script = "\n".join(blocks).replace("localhost:8000", f"localhost:{server.port}")
    env = server.env | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "no_proxy": "localhost"}
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        env=env,
        cwd=server.folder,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.services
def test_the_readmes_first_moves(server):
    assert '"open": [' in run_in_a_shell(server, [block for block in examples("README.md", "sh") if "curl" in block])


@pytest.mark.services
def test_the_client_guide_from_signing_in_to_a_notification_and_checking_the_dice(tmp_path):
    pages = ("client-guide", "accounts", "notices", "rules", "contests", "fair-dice", "strategy")
    [relay] = examples("docs/client-guide.md", "python")
    (tmp_path / "check.py").write_text(*examples("docs/fair-dice.md", "python"))
    port = free_port()
    env = Receiver.settings(f"http://127.0.0.1:{port}")
    command = [sys.executable, "-u", "-c", relay.replace("9000", str(port))]
    with (
        (relayed := tmp_path / "relayed").open("w") as output,
        subprocess.Popen(command, env=os.environ | env, stdout=output) as relaying,
        Server(tmp_path, **env) as server,
    ):
        try:
            eventually(lambda: is_listening(port))
            printed = run_in_a_shell(
                server.start(),
                [
                    *(block for page in pages for block in examples(f"docs/{page}.md", "sh")),
                    "python check.py",
                ],
            )
            eventually(lambda: "Push rematch_created to a-token-from-apns" in relayed.read_text())
        finally:
            relaying.kill()
    for promised in (
        '{"matches":0,"challenges":0,"friend_requests":0,"unread":0}',
        '{"seat":0,"action":"roll","dice":[],"options":[],"dice_allowed":[2],"deadline":null}',
        '"code":"not_your_turn"',
        "The same dice",
        '"luck":',
        '{"matches":1}',
        '{"key":"sound","value":"off","version":1,',
        "sent\nfriend\n",
        "Dora challenges you",
        '["friend_request"]',
        '{"tiles":12,"one_die":"high_shut","scoring":"sum","max_tiles":4,"wins_needed":2}',
        "Score 45, with",
        '[1,"Ana",1,45]',
        '["unlisted","open"]',
        '{"tiles":[8],"value":9.04',
        '{"dice":2,"value":0.242',
        "rolls follow from its secret",
        "The dice are honest",
    ):
        assert promised in printed


def _in_words(seconds):
    return f"{seconds} s" if seconds % 60 else f"{seconds // 60} min"


def test_every_setting_and_limit_is_documented():
    source = "".join(file.read_text() for file in (PROJECT / "config/settings.py", *PROJECT.glob("config/env/*.py")))
    documented = set(re.findall(r"`(STB_\w+|[A-Z]+_URL)`", (PROJECT / "docs/running.md").read_text()))
    not_settings = {"STB_WORKER_SOCKETS", "STB_WRITE_FORMAT"}
    assert documented == set(re.findall(r'"(STB_\w+|[A-Z]+_URL)"', source)) - not_settings
    page = (PROJECT / "docs/limits.md").read_text()
    for limit in (value for value in vars(limits).values() if isinstance(value, limits.Limit)):
        assert f"| `{limit.name}` | {limit.most:,} | {_in_words(limit.seconds)} |" in page


def test_every_kind_of_job_is_documented():
    table = (PROJECT / "docs/running.md").read_text().partition("### Jobs")[2].partition("\n##")[0]
    assert set(re.findall(r"`([a-z_]+)`", table)) - {"kind"} == kinds.kinds.keys()


def test_every_file_that_the_developers_pages_name_exists():
    for page in ("architecture", "internals"):
        text = (PROJECT / f"docs/{page}.md").read_text()
        paths = re.findall(r"`((?:accounts|common|config|games|tests)/[\w/.-]+)`", text)
        assert paths and [path for path in paths if not (PROJECT / path).exists()] == []


def test_every_link_in_the_docs_leads_somewhere():
    for page in (*PROJECT.glob("*.md"), *PROJECT.glob("docs/*.md")):
        for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), (page, file)
            text = re.sub("[',]", "", target.read_text().lower()) if anchor else ""
            assert not anchor or f"# {anchor.replace('-', ' ')}\n" in text, (page, anchor)


@pytest.mark.services
def test_the_studio_servers_page(own_server):
    printed = run_in_a_shell(own_server.start(), examples("docs/studio-server.md", "sh"))
    assert '"type":"player_created"' in printed and '{"results":[],' in printed and '"key":"server.skins"' in printed
    assert re.search(ids.PATTERN + "\n$", printed)


@pytest.mark.services
def test_the_page_on_testing_an_app(tmp_path):
    with Sandbox(tmp_path) as sandbox:
        printed = run_in_a_shell(sandbox.start(), examples("docs/testing-an-app.md", "sh"))
    assert printed.startswith("[4,5]") and "finished" in printed and "/account/confirm?token=" in printed


@pytest.mark.services
def test_the_steps_that_add_a_language(own_server):
    (own_server.folder / "config").symlink_to(PROJECT / "config")
    [steps] = (block for block in examples("docs/your-own-game.md", "sh") if "msginit" in block)
    translate = r"""sed -i '/^msgid "Not found"$/{n;s/""/"No está"/}' "$po" #"""
    run_in_a_shell(own_server, [steps.replace("# Translate", translate)])
    assert own_server.start().api.get("/nowhere", {"Accept-Language": "es"}).json()["title"] == "No está"


def test_the_steps_that_change_the_look(own_server):
    (own_server.folder / "accounts").symlink_to(PROJECT / "accounts")
    [steps] = (block for block in examples("docs/your-own-game.md", "sh") if "base.css" in block)
    run_in_a_shell(own_server, [steps, 'echo "/* ours */" >> "$STB_DATA_DIR/static/accounts/base.css"'])
    assert own_server.start().http.get("/static/accounts/base.css").text.endswith("/* ours */\n")


@pytest.mark.services
def test_the_examples_of_a_limit_and_of_metrics(tmp_path):
    with Server(tmp_path, STB_RATE_LIMITS="on", STB_METRICS_TOKEN="secret") as server:
        printed = run_in_a_shell(server.start(), examples("docs/limits.md", "sh") + examples("docs/running.md", "sh"))
    assert printed.startswith(examples("docs/limits.md", "json")[0].partition("3600")[0])
    assert 'stb_rate_limited_total{limit="exports"} 1.0' in printed
