"""A contest's socket says when to read it again."""

import time
from uuid import uuid4

from games.contests import live
from tests.support.contests import begin, host

CHANGED = {"type": "changed", "what": "contest"}


def test_a_visitor_hears_of_each_new_player_and_finished_board(server):
    contest = host(ana := server.api.guest())
    with server.api.socket(f"/ws/v1/contests/{contest['id'].upper()}") as socket:
        assert socket.next("changed") == CHANGED
        board = begin(ana, contest)
        assert socket.next("changed") == CHANGED
        ana.do(board, "resign")
        assert socket.next("changed") == CHANGED
    with ana.socket(f"/ws/v1/contests/{uuid4()}") as socket:
        assert socket.closing() == (4404, "not_found")


def test_a_crowd_is_told_less_often():
    def has_rested(players, seconds):
        return live.Watched((players,)).has_rested(time.monotonic() - seconds)

    assert [has_rested(10, 1), has_rested(3000, 20), has_rested(3000, 30), has_rested(10**6, 60)] == [
        True,
        False,
        True,
        True,
    ]
