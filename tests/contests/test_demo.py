"""The contests in the demo data."""

from django.core.management import call_command

from accounts.models import Player
from games.contests import daily
from games.contests.models import Contest
from seeds import demo
from tests.support.client import ok
from tests.support.contests import standings


def test_a_week_of_dailies_and_a_tournament(api, clock):
    demo.fill_if_empty()
    call_command("verify")
    days = [ok(api.get("/daily", date=f"2030-01-{day}")) for day in range(25, 32)]
    assert [(day["status"], len(standings(api, day))) for day in days] == [("ended", 2)] * 6 + [("open", 2)]
    assert daily.streak(str(Player.objects.get(name=demo.NAMES[0]).id), daily.today()) == (7, 7)
    assert len(standings(api, {"id": Contest.objects.get(kind="unlisted").id})) == 3
