"""A moderator who also plays cannot act on those whom she plays against."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission
from django.db.models import F

from games.contests.models import Contest, Entrant
from tests.support.contests import begin, host
from tests.support.database import dump
from tests.support.staff import log_lines

PLAYERS = "accounts/player"


@pytest.fixture
def herself(api, moderator):
    return api.log_in("mod")


def in_a_match(herself, rival):
    rival.against(herself)


def in_a_contest(herself, rival):
    contest = host(rival)
    begin(herself, contest), begin(rival, contest)


@pytest.mark.parametrize("meet", [in_a_match, in_a_contest])
def test_every_action_on_a_rival_is_refused(api, bia, moderator, herself, meet):
    moderator.player.user_permissions.set(Permission.objects.all())
    meet(herself, rival := api.register())
    offered = [name for name, _ in moderator.get(f"/admin/{PLAYERS}/{bia.id}/change/").context["row_actions"]]
    assert {"message", "ban", "rename", "sign_out", "export", "erase"} <= set(offered)
    before = dump()
    for action in offered:
        assert "against them" in moderator.act(PLAYERS, action, rival.id, text="Hello")
    screen = moderator.get(f"/admin/{PLAYERS}/{rival.id}/change/")
    assert screen.context["row_actions"] == [] and "Leave this to another" in screen.text and dump() == before


def test_a_superuser_may_act_on_a_rival_and_the_log_says_so(api, ana, root):
    in_a_contest(api.log_in("root"), ana)
    root.act(PLAYERS, "sign_out", ana.id)
    assert "conflict of interest: yes" in log_lines()[0]


@pytest.mark.parametrize(
    ("her_total", "days_ago", "is_refused"), [(5, 1, True), (6, 1, True), (9, 1, False), (6, 8, False)]
)
def test_after_a_contest_only_the_winner_ahead_of_her_is_spared(
    ana, bia, moderator, herself, her_total, days_ago, is_refused
):
    contest = host(ana)
    for player, total in ((ana, 5), (bia, 7), (herself, her_total)):
        begin(player, contest)
        Entrant.objects.filter(player=player.id).update(boards=1, total=total)
    Contest.objects.update(ends_at=F("starts_at") - timedelta(days=days_ago))
    assert "done for 1 row" in moderator.act(PLAYERS, "message", bia.id, text="Hello")
    assert ("just won a contest" in moderator.act(PLAYERS, "ban", ana.id)) == is_refused
