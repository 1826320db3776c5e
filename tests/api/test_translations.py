import gettext
import re
import shutil
from io import StringIO
from pathlib import Path

import pytest
from babel.messages.pofile import read_po
from django.core.management import call_command

from tests.support.client import PASSWORD, refused
from tests.support.server import PROJECT

CATALOGUE = PROJECT / "config/locale/pt_BR/LC_MESSAGES/django"
TEMPLATE = PROJECT / "config/locale/django.pot"
CLIENT = PROJECT / "games/static/client"
PORTUGUESE = {"Accept-Language": "pt-BR"}


def messages(path):
    """Babel cannot read a template's blank for the plural forms."""
    text = Path(path).read_text().replace("nplurals=INTEGER", "nplurals=2")
    return {message.id: message for message in read_po(StringIO(text)) if message.id}


def test_a_problem_is_translated_but_its_code_is_not(ana, loaded_dice):
    loaded_dice((4, 4))
    match = ana.do(ana.create(), "roll")
    for language in ("pt", "pt-BR", "fr, pt-PT;q=0.5"):
        response = ana.post(f"/matches/{match['id']}/shut", {"tiles": [5, 4]}, headers={"Accept-Language": language})
        assert (
            refused(response, 422, "illegal_shut").items()
            >= {"title": "Jogada ilegal", "detail": "5 + 4 dá 9, mas você tirou 8."}.items()
        )
    assert ana.command(match, "shut", tiles=[5, 4]).json()["title"] == "Illegal shut"


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/auth/register", {"name": "x" * 41, "email": "no", "device_name": "", "other": 1}),
        ("/auth/register", {"username": "12345", "password": "12345"}),
        ("/auth/register", {"username": "a@b", "password": PASSWORD, "name": None, "email": 5, "device_name": "\x00"}),
        ("/matches", {"seats": [], "clock_seconds": 1, "rules": {"tiles": 1, "wins_needed": 9}}),
        ("/matches", {"seats": 1, "clock_seconds": "1", "rules": 1}),
        ("/matches", {"seats": [{"kind": "local"}] * 65}),
    ],
)
def test_every_field_message_is_translated(ana, path, body):
    english, portuguese = (ana.post(path, body, headers=headers).json()["errors"] for headers in ({}, PORTUGUESE))
    assert english.keys() == portuguese.keys()
    assert [message for field in english for message in english[field] if message in portuguese[field]] == []


def test_pages_and_the_admin_are_translated(api):
    for page in ("/", "/account/delete", "/admin/login/", "/nowhere"):
        assert "Feche a Caixa" in api.http.get(page, headers={"Accept-Language": "pt", "Accept": "text/html"}).text


def test_the_compiled_catalogue_is_the_written_one_and_has_no_gaps():
    with open(f"{CATALOGUE}.mo", "rb") as file:
        compiled = gettext.GNUTranslations(file)
    for english, message in messages(f"{CATALOGUE}.po").items():
        found = (
            tuple(compiled.ngettext(*english, n) for n in (1, 2)) if message.pluralizable else compiled.gettext(english)
        )
        assert found == message.string and not message.fuzzy and not message.check()


@pytest.mark.services
def test_the_catalogue_has_every_message_in_the_source(tmp_path, monkeypatch, settings):
    for package in ("accounts", "common", "config", "games"):
        shutil.copytree(PROJECT / package, tmp_path / package)
    monkeypatch.chdir(tmp_path)
    settings.LOCALE_PATHS = [*settings.LOCALE_PATHS]  # So that it is put back.
    call_command("extract_messages", verbosity=0)
    found = messages(tmp_path / TEMPLATE.relative_to(PROJECT)).keys()
    assert found == messages(TEMPLATE).keys() == messages(f"{CATALOGUE}.po").keys()


def test_the_web_client_has_every_message():
    calls = re.compile(r'\bt\(\s*"([^"]*)"|\bplural\(\s*"([^"]*)",\s*"([^"]*)"')
    found = (call for script in CLIENT.rglob("*.js") for call in calls.findall(script.read_text()))
    used, translated = {text or (one, other) for text, one, other in found}, messages(f"{CATALOGUE}.po")
    assert len(used) > 500 and used - translated.keys() == set()
    for english in used:
        assert {*re.findall(r"{\w+}", str(english))} == {*re.findall(r"{\w+}", str(translated[english].string))}


def test_the_games_terms_are_not_left_in_english():
    term = re.compile(r"(?<![\w{(])(rating|board|match|player|streak|contest|inbox)(e?s)?(?![\w})])", re.IGNORECASE)
    texts = [str(message.string) for message in messages(f"{CATALOGUE}.po").values()]
    assert [text for text in texts if term.search(text)] == []
