"""Play rated matches, and check what they come to."""

from collections import defaultdict

from django.core.management import call_command
from openskill.models import PlackettLuce

from tests.support.client import ok
from tests.support.database import dump


def profile(player):
    return ok(player.anonymous.get(f"/players/{player.id}"))


def rated(*players):
    for player in players:
        match = player.quick(len(players))
    assert match["rated"]
    return match


def beat(winner, loser):
    return loser.do(rated(winner, loser), "resign")


def assert_rebuild_changes_nothing():
    call_command("verify")
    before = dump()
    call_command("rebuild")
    assert dump() == before


def openskill_ratings(*tables):
    model = PlackettLuce()
    skills = defaultdict(model.rating)
    for places in tables:
        teams = model.rate([[skills[player]] for player in places], ranks=[*places.values()])
        skills.update(zip(places, (team[0] for team in teams), strict=True))
    return {player: round(1000 + 40 * skill.ordinal()) for player, skill in skills.items()}
