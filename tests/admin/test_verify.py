"""The Verify button says of a match what the `verify` command says, whatever is damaged."""

import html
import re

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from games import models
from games.contests.models import Board, Contest, Entrant
from games.services import integrity
from tests.support.contests import host, play_board, resigning
from tests.support.database import drop_triggers
from tests.support.memory import forget_matches
from tests.support.rated import beat


def button(staff, match):
    page = html.unescape(staff.page(f"games/match/{match['id']}/change/", verify=""))
    return re.findall(r'<li class="(?:error|success)">(.*)</li>', page)


def assert_agree(staff, matches, names):
    """`names` are those of the players, who are in all the matches."""
    found = [finding for finding in integrity.verify_all() if finding.fault]
    totals = [f"The totals of {names[one.id]} are faulty: {one.fault}" for one in found if one.kind == "Player"]
    assert found
    for match in matches:
        own = [f"This match is faulty: {one.fault}" for one in found if one.id == match["id"]]
        said = button(staff, match)
        assert said == own + totals if own or totals else said[0].startswith("Verified")


def of(model, match):
    return model.objects.filter(match_id=match["id"])


DAMAGE = {
    "skill": lambda match: of(models.Rating, match).update(mu=F("mu") + 1),
    "skill before": lambda match: of(models.Rating, match).update(sigma_before=1),
    "skill out of range": lambda match: of(models.Rating, match).update(mu=1e9),
    "lost rating": lambda match: of(models.Rating, match).delete(),
    "totals": lambda match: models.Standing.objects.filter(wins__gt=0).update(wins=9),
    "lost row": lambda match: models.Match.objects.filter(id=match["id"]).delete(),
    "lost secret": lambda match: of(models.Secret, match).delete(),
    "lost first event": lambda match: of(models.Event, match).filter(seq=1).delete(),
    "lost log": lambda match: of(models.Event, match).delete(),
    "unknown event": lambda match: of(models.Event, match).filter(seq=2).update(type="later"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_they_agree_about_every_rated_match(api, root, damage):
    ana, bia = api.register("ana"), api.register("bia")
    matches = [beat(ana, bia) for _ in range(3)]
    drop_triggers()
    DAMAGE[damage](matches[1])
    forget_matches()
    assert_agree(root, matches, {ana.id: "ana", bia.id: "bia"})
    assert "Verified" not in str(button(root, matches[1]))
    assert root.page("games/match/")


@pytest.mark.parametrize(
    "damage",
    [lambda: Contest.objects.update(secrets=["00" * 32]), lambda: Entrant.objects.update(total=1)],
    ids=["secret", "sums"],
)
def test_they_agree_about_a_board_whose_details_wait_for_the_end(root, ana, clock, damage):
    board = play_board(ana, host(ana, boards=1), resigning)
    damage()
    assert button(root, board)[0].endswith("faulty: the details are hidden until its contest ends.")
    clock.run(7 * 24 * 3600)
    assert_agree(root, [board], {ana.id: "Ana"})


def test_a_board_that_cannot_be_read_keeps_its_details_hidden(root, ana):
    board = play_board(ana, host(ana), resigning)
    drop_triggers()
    of(models.Event, board).filter(seq=3).update(type="later")
    Board.objects.all().delete()
    forget_matches()
    assert button(root, board) == ["This match is faulty: the details are hidden until its contest ends."]


def test_the_button_reads_no_other_players_matches(api, root):
    match, counts = beat(api.register(), api.register()), []
    for _ in range(2):
        with CaptureQueriesContext(connection) as queries:
            assert button(root, match)[0].startswith("Verified")
        counts.append(len(queries))
        other = beat(stranger := api.register(), api.register())
        of(models.Rating, other).update(mu=1)
        models.Standing.objects.filter(player_id=stranger.id).update(wins=9)
    assert counts[0] >= counts[1]
