"""A studio's own name, files and languages."""

import html
import json
import re
from email.utils import parseaddr

import pytest

from tests.support.catalogues import add_language
from tests.support.client import ME, OPEN, PASSWORD, invalid, ok, refused
from tests.support.contests import host, play_board, read
from tests.support.sandbox import Sandbox
from tests.support.server import PROJECT

NAME, BOT = "Dados & <Cía> 100%", "Zé Coelho"
FILES = {
    "static/accounts/icon.svg": "<svg>own</svg>",
    "static/client/worker.js": "// own",
    "static/staff/staff.css": "/* own */",
    "static/admin/css/base.css": "/* own too */",
    "static/skins/oak.css": "/* new */",
    "templates/games/offline.html": '{% extends "games/offline.html" %}{% block heading %}Our own page{% endblock %}',
}
SPANISH = {"Accept-Language": "es-MX,pt;q=0.5"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    data = (folder := tmp_path_factory.mktemp("site")) / "data"
    for path, content in FILES.items():
        (data / path).parent.mkdir(parents=True, exist_ok=True)
        (data / path).write_text(content)
    add_language(data), add_language(data, "pt_BR", {"Not signed in": "Sem sessão, meu"})
    with Sandbox(folder, STB_NAME=NAME, STB_BOT_NAME=BOT) as server:
        yield server.start("--demo")


@pytest.mark.parametrize("language", ["en", "pt-BR"])
def test_our_names_are_nowhere_to_be_read(site, language):
    site.http.headers["Accept-Language"] = language
    ana = site.api.register(email=f"{language}@example.org")
    match, waiting, contest = (
        ana.create(ME, {"kind": "bot", "level": "easy"}),
        ana.create(ME, OPEN),
        host(ana, boards=1),
    )
    play_board(ana, contest)
    password = re.search(r"with the password (\S+)", site.log)[1]
    site.submit("/admin/login/", username="demo-admin", password=password)
    paths = ["/", "/daily", "/offline", "/manifest.webmanifest", "/account/delete", "/admin/", "/admin/games/match/"]
    paths += [f"/matches/{match['id']}", f"/invites/{ana.code(waiting)}", f"/players/{ana.id}", "/api/docs"]
    paths += [f"/contests/{contest['id']}", f"/friends/{ok(ana.get('/me'))['code']}", "/api/v1/openapi.json"]
    paths += ["/api/v1/asyncapi.json", f"/admin/games/match/{match['id']}/change/"]
    pages = [site.http.get(path).raise_for_status().text for path in paths]
    texts = [site.mail()[0]["subject"], read(ana, contest)["me"]["share"], site.log]
    site.http.cookies.clear(), site.http.headers.pop("Accept-Language")
    spellings = (NAME, html.escape(NAME), json.dumps(NAME))
    assert [path for path, page in zip(paths, pages, strict=True) if not any(name in page for name in spellings)] == []
    assert all(NAME in text for text in texts) and not any("<Cía>" in page for page in pages if "<html" in page)
    assert not re.search("Shut the Box|Feche a Caixa|Hops", str([*pages, *texts]))
    app = ok(ana.get("/app"))
    assert (app["name"], app["bot_name"], match["seats"][1]["name"]) == (NAME, BOT, BOT) and BOT in pages[-1]


def test_no_message_has_our_names_written_into_it():
    messages = re.findall(r"^msgid.*(?:Shut the Box|Hops).*", (PROJECT / "config/locale/django.pot").read_text(), re.M)
    assert messages == ['msgid "Shut the Box"']


def test_no_player_passes_for_the_studios_game_or_bot(site):
    for name in ("ze coelho", "ZéCoelho (expert)", "The real Z3 Coelho", "Dados & Cia 100 Staff"):
        assert invalid(site.api.post("/auth/guest", {"name": name})) == {"name"}
    assert site.api.guest("Zé") and site.api.guest("Ana Coelho")


def test_mail_comes_from_the_studios_name(bare_server):
    bare_server.env["STB_NAME"] = 'Dice, "Inc."'
    sender = bare_server.shell("from django.conf import settings; print(settings.DEFAULT_FROM_EMAIL)")
    assert parseaddr(sender) == ('Dice, "Inc."', "noreply@localhost")


def test_the_studios_files_replace_ours_also_when_they_change(site):
    for path in (path for path in FILES if path.startswith("static")):
        assert site.http.get(f"/{path}").text == FILES[path]
    assert site.http.get("/worker.js").text == "// own" and "Our own page" in site.http.get("/offline").text
    (icon := site.folder / "data/static/accounts/icon.svg").write_text("<svg>a longer one</svg>")
    assert site.http.get("/static/accounts/icon.svg").text == "<svg>a longer one</svg>"
    icon.unlink()
    assert (
        site.http.get("/static/accounts/icon.svg").text == (PROJECT / "accounts/static/accounts/icon.svg").read_text()
    )
    assert site.http.get("/static/%2e%2e/locale/es/LC_MESSAGES/django.mo").status_code == 404


def test_a_catalogue_adds_its_language_everywhere_and_the_rest_stays_english(site):
    api = site.api
    assert ok(api.get("/app"))["languages"] == ["en", "pt-BR", "es"]
    problem = refused(api.get("/me", SPANISH), 401, "unauthenticated")
    assert problem["title"] == "Sin sesión" and problem["detail"].startswith("Send a valid token")
    assert ok(api.post("/auth/guest", headers=SPANISH), 201)["player"]["name"].startswith("Invitado ")
    body = {"username": "ines", "password": PASSWORD, "email": "ines@example.org"}
    ines = api.session(api.post("/auth/register", body, headers=SPANISH), 201)
    ok(site.service.post(f"/service/players/{ines.id}/message", {"text": "Hola"}), 204)
    assert ok(ines.get("/me/inbox"))["results"][0]["title"] == "Un mensaje del equipo"
    assert (
        site.mail()[0]["subject"] == f"Confirma tu dirección de {NAME}" and "Open this link" in site.mail()[0]["text"]
    )
    assert [ok(ines.patch("/me", {"language": tag}))["language"] for tag in (None, "pt", "ES")] == ["es", "pt-BR", "es"]
    assert invalid(ines.patch("/me", {"language": "fr"})) == {"language"}
    assert '"Tira los dados"' in site.http.get("/messages/es.js").text
    assert site.http.get("/messages/fr.js").status_code == 404


def test_a_catalogue_can_change_some_of_our_own_translations(site):
    problem = refused(site.api.get("/me", {"Accept-Language": "pt"}), 401, "unauthenticated")
    assert problem["title"] == "Sem sessão, meu" and problem["detail"].startswith("Envie")


@pytest.mark.parametrize(
    ("name", "messages", "cause"),
    [
        ("es-MX", {}, "must be named for its language"),
        ("espanol", {}, "must be named for its language"),
        ("es", {"Guest %(number)s": "Invitado %(numero)s"}, "has %(numero)s in 'Invitado %(numero)s'"),
        ("es", {"Play {bot}": "Jugar {robot}"}, "has {robot} in"),
        ("es", None, "Compile it with `msgfmt --check`"),
    ],
)
def test_a_catalogue_that_cannot_work_stops_the_start(bare_server, name, messages, cause):
    path = add_language(bare_server.folder / "data", name, messages or {})
    if messages is None:
        path.write_text('msgid "Play"\nmsgstr "Jugar"')
    done = bare_server.run("serve")
    assert done.returncode == 1 and cause in done.stderr and done.stderr.count("\n") == 1


@pytest.mark.parametrize("setting", ["STB_NAME", "STB_BOT_NAME"])
def test_a_name_is_one_short_line(bare_server, setting):
    for wrong in ("Dice\nBcc: x@example.org", "x" * 41):
        assert bare_server.run("check", **{setting: wrong}).stderr.startswith(f"{setting} must be one line")
