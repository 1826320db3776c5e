"""Daily active players, and returns by week of sign-up. The clock begins at noon on Thursday, 31 January 2030."""

from datetime import date, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.contrib.auth.models import Permission

from accounts.models import Device, Player
from accounts.services import staff
from common import times
from games.activity import counting, figures
from games.activity.figures import Rate
from games.activity.models import Day, Visit
from games.services.account import deletion
from seeds import activity
from tests.support.client import ME, OPEN, ok, play_out
from tests.support.jobs import finish

SCREEN = "activity/day/"
HOUR, DAY = 3600, 24 * 3600


@pytest.fixture(autouse=True)
def rows_take_the_clocks_time(clock, monkeypatch):
    for model, name in ((Player, "created_at"), (Device, "last_seen")):
        monkeypatch.setitem(vars(model._meta.get_field(name)), "_get_default", clock.now)


@pytest.fixture
def later(clock):
    """Time passes with the job running: after a minute, just after each midnight in UTC, and at the end."""

    def later(seconds=60):
        end = clock.time + timedelta(seconds=seconds)
        moment = clock.time + timedelta(minutes=1)
        while moment < end:
            clock.time = moment
            finish(counting.count_players)
            moment = moment.replace(hour=0, minute=1) + timedelta(days=1)
        clock.time = end
        finish(counting.count_players)

    return later


def active():
    return {day.date.day: day.active for day in Day.objects.filter(active__gt=0)}


def first_week():
    return next(week for week in figures.read().weeks if week.monday == date(2030, 1, 28))


def test_a_player_counts_once_a_day_and_returns_on_exact_days(api, later):
    ana, bia, _ = api.register("ana"), api.guest(), api.guest()
    later(HOUR)
    tablet = api.log_in("ana")
    assert first_week() == (date(2030, 1, 28), 3, [None, None, None])
    for days, players in ((1, [ana, tablet, bia]), (5, [bia]), (1, [ana]), (23, [bia])):
        later(days * DAY)
        for player in players:
            ok(player.get("/me"))
            later(600)
    assert active() == {31: 3, 1: 2, 6: 1, 7: 1, 2: 1}
    assert first_week().rates == [Rate(2, 3, False), Rate(1, 3, False), None]
    later(DAY)
    assert first_week().rates[2] == Rate(1, 3, False) and not Visit.objects.exists()


def test_a_rate_is_among_those_whose_day_has_ended(api, later):
    ana = api.guest()
    later(DAY)
    api.guest()
    ok(ana.get("/me"))
    later(DAY)
    assert first_week()[1:] == (2, [Rate(1, 1, False), None, None])
    later(DAY)
    assert first_week().rates[0] == Rate(1, 2, False)


def test_erasing_merging_removing_and_signing_out_change_no_past_figure(api, later):
    account, erased, merged, _ = api.register(), api.guest(), api.guest(), api.guest()
    later(DAY)
    for player in (account, erased, merged):
        ok(player.get("/me"))
    later()
    ok(erased.post("/me/delete"), 204)
    ok(account.post("/me/merge", {"token": merged.token}))
    assert [str(visit.pk) for visit in Visit.objects.all()] == [account.id]
    ok(account.post("/auth/logout"), 204)
    later(31 * DAY)
    finish(deletion.remove_idle_guests)
    later()
    assert Player.objects.count() == 1 and active() == {31: 4, 1: 3}
    assert first_week()[1:] == (4, [Rate(3, 4, False), Rate(0, 4, False), Rate(0, 4, False)])


def test_a_visit_just_before_an_outage_over_midnight_keeps_its_day(api, clock, later):
    ana = api.guest()
    later(DAY + 12 * HOUR - 300)
    ok(ana.get("/me"))
    clock.run_without_ticking(900)
    later()
    assert active() == {31: 1, 1: 1} and not Day.objects.filter(is_estimate=True).exists()


def test_days_are_the_zones_and_a_change_of_zone_counts_nobody_twice(api, later, settings):
    settings.DAILY_ZONE = ZoneInfo("Pacific/Auckland")
    ana = api.guest()
    later(600)
    assert active() == {1: 1}
    settings.DAILY_ZONE = ZoneInfo("America/Sao_Paulo")
    ok(ana.get("/me"))
    later(2 * DAY)
    assert active() == {1: 1} and [(day.date.day, day.joined) for day in Day.objects.order_by("date")] == [
        (1, 1),
        (2, 0),
    ]


def test_two_servers_that_read_the_same_stretch_count_it_once(api, later, monkeypatch):
    api.guest()
    read = counting._visitors

    def read_while_another_counts_on_past_midnight(*stretch):
        monkeypatch.setattr(counting, "_visitors", read)
        found = read(*stretch)
        later(DAY)
        return found

    monkeypatch.setattr(counting, "_visitors", read_while_another_counts_on_past_midnight)
    later()
    assert active() == {31: 1}


def test_a_crowd_is_counted_in_bounded_steps(api, clock, monkeypatch):
    monkeypatch.setattr(counting, "STEP", 2)
    for _ in range(5):
        api.guest()
    clock.run_without_ticking(60)
    next(counting.count_players.steps())
    assert active() == {31: 2}
    finish(counting.count_players)
    assert active() == {31: 5} and Day.objects.get().joined == 5


def test_an_upgraded_database_gets_its_past_as_estimates(api, clock, root):
    Player.objects.update(created_at=times.now() - timedelta(days=400))
    ana, bia, gone = api.guest(), api.guest(), api.guest()
    ok(gone.post("/me/delete"), 204)
    clock.run_without_ticking(DAY)
    play_out(ana.create(), ana)
    invitation = ana.create(ME, OPEN, visibility="public", clock_seconds=None)
    clock.run_without_ticking(5 * DAY)
    ok(ana.get("/me"))
    clock.run_without_ticking(DAY)
    ok(bia.command(invitation, "join"))
    clock.run_without_ticking(2 * DAY)
    assert "catching up" in root.page(SCREEN)
    finish(counting.count_players)
    assert active() == {31: 2, 1: 1, 6: 1, 7: 1} and Day.objects.count() == 91
    assert first_week()[1:] == (3, [Rate(1, 3, True), Rate(1, 3, True), None])
    page = root.page(SCREEN)
    assert "33.3%*" in page and "are estimates" in page and "catching up" not in page


def test_an_empty_database_shows_no_rate(root, later):
    later()
    page = root.page(SCREEN)
    assert "<title>01/31/2030: 1</title>" in page and "0.0%" not in page and "catching up" not in page
    later(91 * DAY)
    assert "Nobody has been active" in root.page(SCREEN)


def test_the_screen_reads_only_sums_and_draws_them_in_any_language(moderator, django_assert_max_num_queries):
    activity.fill()
    assert f"/admin/{SCREEN}" in moderator.page("")
    with django_assert_max_num_queries(8) as made:
        page = moderator.page(SCREEN)
    assert sum("activity_" in query["sql"] for query in made) == 1
    yesterday = Day.objects.get(date=date(2030, 1, 30))
    assert f"<title>01/30/2030: {yesterday.active}</title>" in page and f"<td>{yesterday.active}</td>" in page
    assert page.count('<svg class="bars"') == 4 and "style=" not in page
    in_portuguese = moderator.get(f"/admin/{SCREEN}", headers={"Accept-Language": "pt-BR"}).text
    assert "<title>30/01/2030: " in in_portuguese and 'width="0.89%"' in in_portuguese


def test_it_takes_its_permission_and_has_no_other_screen(moderator, client):
    assert moderator.get(f"/admin/{SCREEN}2030-01-31/change/").status_code == 404
    staff.moderators().permissions.remove(Permission.objects.get(codename="view_day"))
    assert moderator.get(f"/admin/{SCREEN}").status_code == 403 and SCREEN not in moderator.page("")
    assert client.get(f"/admin/{SCREEN}", headers={"Host": "localhost"}).status_code == 302


def test_counting_goes_on_after_a_start_with_the_clock_ahead(api, clock, later):
    api.guest(), later(), clock.skip(20 * DAY), api.guest(), later(), clock.skip(-20 * DAY)
    for _ in range(2):
        later(), api.guest(), later(DAY)
    assert active() == {31: 2, 1: 1, 20: 1}
