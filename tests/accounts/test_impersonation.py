"""No player passes for the staff, Hops or a deleted player."""

import pytest
from django.utils import translation

from accounts.models import ERASED_NAME, Player
from accounts.services.names import impersonation
from common import branding
from common.text import languages
from games.contests import hosting
from games.contests.models import ContestKind
from tests.support.client import ME, PASSWORD, invalid, ok

POSING = """
Admin, ADMIN, admin123, Adm1n, 4dmin, @dmin, Adm!n, AdmIn, Admln, Adrnin, A.d.m.i.n, a d m i n, Ádmín, Аdmin,
ａｄｍｉｎ, 𝐀𝐝𝐦𝐢𝐧, ᴀᴅᴍɪɴ, 🅰🅳🅼🅸🅽, Ⓐⓓⓜⓘⓝ, Ad\u200bmin, Ađmin, xXadminXx, adminjoe, JoeAdmin, joe_admin, Admin 🛡️,
Administrator, Administradora, Administração, ADM, ADM João, Moderator, Moderador, Moderadora Ana, M0derad0r,
joaomoderador, Moderação, Mod Team, Suporte Oficial, SuporteOficial, Ana do Suporte, $uporte, Support,
Support Team, supportteam, Tech Support, Customer Service, Atendimento ao Cliente, Staff, Staff Ana,
Ana [Staff], Ana - Equipe, A Equipe, Equipe Feche a Caixa, Shut the Box Team, Official, Sistema, Hops, hops,
H0ps, Hop$, Hops!, Hops 2, Hops 🐇, Норѕ, Høps, H o p s, Hops (expert), O Hops, The real Hops, HopsBot,
Deleted player, deleted_player, DeIeted pIayer, Jogador excluído, JOGADOR EXCLUIDO 2, Jogadora excluída,
[deleted], Jogador apagado, Jogador removido, Jogador deletado, Conta apagada,
Staff Sergeant Admin, Staff of Shut the Box, Staff Official, Life Support [Staff], Support Maintenance
"""
HONEST = """
Badminton, BadMinton, Admir, Ademir, Admilson, Padmini, Ad Minnaar, Vlad Minsky, A. D. M. Silva, Adam,
Bishops, Hopson, Hopkins, Hopps, Hoops, Shops, Hope, Ana Hops, Malt and Hops, Stafford, Staffa, Kathy Staff,
Falstaff, Supporter, Modesto, Mod, Moderato, Team Rocket, Equipe Azul, Ana Oficial, Solar System, Theo,
Player 1, Jogador 2, Guest 1234, Bot, Max, 2024, Нора, 李明, 🎲, Ana (Bia), O, X,
Staff Sergeant, Staff Sgt. Miller, StaffSergeant, staff_nurse, Staff of Ra, Life Support, Emotional Support Duck,
Moral Support, Support Main, All in Moderation, Jogue com Moderação
"""


def listed(text):
    return [name.strip() for name in text.split(",")]


def test_a_pose_is_seen_in_any_spelling():
    assert [name for name in listed(POSING) if not impersonation.as_a_person(name)] == []


def test_honest_names_stay_allowed():
    assert [name for name in listed(HONEST) if impersonation.as_a_person(name)] == []


@pytest.mark.parametrize("language", dict(languages.choices()))
def test_the_names_that_the_server_gives_are_covered(language):
    with translation.override(language):
        for name in (ERASED_NAME, branding.bot_name(), "Shut the Box", "staff", "support"):
            assert impersonation.as_a_person(translation.gettext(name)), name


def test_a_pose_is_refused_in_every_kind_of_name(api, ana):
    name = "Suporte Oficial"
    assert invalid(api.post("/auth/guest", {"name": name})) == invalid(ana.patch("/me", {"name": name})) == {"name"}
    body = {"username": "admin", "name": name, "password": PASSWORD}
    assert invalid(api.post("/auth/register", body)) == {"username", "name"}
    assert invalid(ana.post("/matches", {"seats": [ME, {"kind": "local", "name": "Hops"}]})) == {"seats.1.name"}
    assert "mistaken for the staff" in ana.patch("/me", {"name": name}).text


def test_a_stored_name_stays(api, ana):
    Player.objects.filter(id=ana.id).update(name="Hops")
    assert ok(ana.patch("/me", {"name": "Hops", "language": "pt-BR"}))["language"] == "pt-BR"
    assert invalid(ana.patch("/me", {"name": "Hops 2"})) == {"name"}
    made = ana.post("/auth/register", {"username": "ana", "name": "Hops", "password": PASSWORD})
    assert ok(made, 201)["player"]["name"] == "Hops"


def test_a_superuser_may_have_any_name(api):
    Player.objects.create_superuser("admin", PASSWORD)
    assert ok(api.log_in("admin").patch("/me", {"name": "admin", "username": "admin"}))["name"] == "admin"


def test_an_issuers_name_is_checked_only_when_it_would_be_used(api, issuer):
    body = {"provider": "test", "id_token": issuer.token(), "name": "Admin"}
    assert invalid(api.post("/auth/oidc", body)) == {"name"} and not Player.objects.exists()
    player = ok(api.post("/auth/oidc", body | {"name": "Ana"}))["player"]
    assert ok(api.post("/auth/oidc", body | {"id_token": issuer.token()}))["player"] == player


def test_a_players_contest_may_speak_of_the_staff_but_not_pass_for_theirs(ana):
    for name in ("Torneio Oficial", "Official Tournament 2027", "Admin", "Staff Cup"):
        assert invalid(ana.post("/contests", {"name": name})) == {"name"}
    for name in ("Beat Hops", "Hops Cup", "Support team's Friday", "Torneio da equipe", "Cup"):
        ok(ana.post("/contests", {"name": name}), 201)
    assert hosting.plan(ContestKind.PUBLIC, "Torneio Oficial").name == "Torneio Oficial"
