"""What an ended contest says of its winners and their boards."""

import pytest

from games.contests import closing, hosting
from games.services.play import moderation
from tests.support.challenges import block
from tests.support.client import ok
from tests.support.contests import begin, host, play_all, play_board, read, resigning, standings
from tests.support.jobs import run_due_jobs

WEEK = 7 * 86400


def end(clock):
    clock.run(WEEK)
    run_due_jobs()


def told(player):
    return [notice["text"] for notice in ok(player.get("/me/inbox"))["results"] if notice["type"] == "contest_ended"]


def names(contest):
    return [player["name"] for player in contest["winners"]]


def test_winners_and_boards_are_shown_from_the_end(api, ana, bia, clock):
    contest = host(hostess := api.guest(), boards=2)
    hers, his = play_all(ana, contest, resigning), [play_board(bia, contest, resigning), begin(bia, contest)]
    assert read(api, contest)["winners"] is None
    assert [row["matches"] for row in standings(ana, contest)] == [None, None]
    end(clock)
    assert read(api, contest)["winners"] == [standings(api, contest)[0]["player"]]
    assert [row["matches"] for row in standings(api, contest)] == [[one["id"] for one in own] for own in (hers, his)]
    assert ok(bia.get(f"/contests/{contest['id']}/standings", limit=1))["me"]["matches"] == [one["id"] for one in his]
    assert bia.fetch(hers[0])["status"] == "finished"
    assert told(hostess) == told(ana) == told(bia) == ["Ana wins."]

    moderation.void(hers[0]["id"])
    assert {*names(read(api, contest))} == {"Ana", "Bia"} and told(bia)[0].endswith(" share the win.")


def test_a_list_gives_each_contest_its_own_winners(ana, bia, clock):
    hers, his, empty, cancelled = (host(ana, boards=1) for _ in range(4))
    for player, contest in ((ana, hers), (bia, his), (ana, cancelled)):
        play_all(player, contest, resigning)
    hosting.cancel(hosting.find(cancelled["id"]))
    assert standings(bia, cancelled)[0]["matches"] is None
    end(clock)
    last, *others = ok(ana.get("/me/contests"))["results"]
    assert (last["winners"], [*map(names, others)]) == (None, [[], ["Bia"], ["Ana"]])
    assert sorted(told(ana)) == ["Ana wins.", "Bia wins.", "Nobody has finished a board."] and empty


@pytest.mark.parametrize("host_plays", [False, True])
def test_ten_of_a_crowd_are_named_and_each_is_told_once(api, ana, clock, monkeypatch, host_plays):
    monkeypatch.setattr(closing, "TOLD_AT_ONCE", 2)
    contest, crowd = host(ana, boards=1), [api.guest(f"P{number}") for number in range(11)]
    for player in [*crowd, ana] if host_plays else crowd:
        play_all(player, contest, resigning)
    end(clock)
    winners = names(read(api, contest))
    assert len(winners) == 10
    for player in (ana, *crowd):
        assert told(player) == [f"{', '.join(winners)} and others share the win."]


def test_a_blocked_winner_is_not_named_to_the_blocker(ana, bia, clock):
    play_all(bia, host(ana, boards=1), resigning)
    block(ana, bia), end(clock)
    assert told(ana) + told(bia) == ["Blocked player wins.", "Bia wins."]
