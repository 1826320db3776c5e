"""A stored match is judged by the limits of its own day, and a log that cannot be read harms nothing else."""

import pytest
from django.core.management import call_command

from common import times
from games import models
from games.api.records import verify_record
from games.engine import state
from games.store.receipts import Claim, request_of
from tests.support.client import LOCAL, ME, OPEN, ok, refused
from tests.support.database import drop_triggers, dump
from tests.support.memory import forget_matches

DAY = 24 * 3600


@pytest.mark.parametrize("factor", [2, 0.5])
def test_changing_a_limit_leaves_stored_matches_sound(ana, clock, monkeypatch, factor):
    def make_matches():
        lobby = ana.create(ME, *[OPEN] * 5)
        return [
            ana.create(ME, OPEN, visibility="public"),
            ana.create(ME, OPEN),
            ana.create(*[LOCAL] * state.MAX_SEATS if factor < 1 else [ME]),
            ana.do(lobby, "start", fill="easy"),
        ]

    ended = make_matches()
    clock.run(30 * DAY)
    earlier = make_matches()
    for name in ("PUBLIC_WAIT", "INVITED_WAIT", "IDLE_LIMIT"):
        monkeypatch.setattr(state, name, getattr(state, name) * factor)
    for name in ("MAX_SEATS", "MAX_BOTS"):
        monkeypatch.setattr(state, name, int(getattr(state, name) * factor))
    later = make_matches()
    forget_matches()

    before = dump()
    call_command("verify")
    call_command("rebuild")
    assert dump() == before
    clock.run(3600 * min(factor, 1))
    assert [ana.fetch(matches[0])["status"] for matches in (earlier, later)] == ["cancelled", "waiting"][
        :: 1 if factor > 1 else -1
    ]
    assert "limits" not in ana.log(earlier[0])[0]["data"]
    for match in ended + earlier + later:
        verify_record(ana.get(f"/matches/{match['id']}/record").content)


def test_the_fingerprints_that_the_release_stored():
    """Worked out by the release itself, for these bodies."""
    assert [
        Claim.of("", "", request_of(*request)).fingerprint
        for request in [
            ("create", [], {}),
            ("create", [], {"rules": {"tiles": 12}, "seats": [ME, OPEN]}),
            ("roll", ["id"], {"version": 2}),
            ("quick_match", [], {}),
        ]
    ] == [
        "998bb12230f8639115e7a4b4492c2acb",
        "1ed86a2c5c39f4d25559428bf669e7dd",
        "37eb4f9e62fb2fdbf105919fda9ba06e",
        "c2c2fe8bd41589aeef88cca457ed9918",
    ]


@pytest.mark.parametrize(
    "change",
    [
        lambda created: created.update(visibility="friends"),
        lambda created: created["rules"].update(tiles=11),
        lambda created: created["seats"][0].update(kind="team"),
        lambda created: created["seats"][0].update(level="master"),
        lambda created: created.pop("host"),
    ],
)
def test_a_value_that_would_change_the_game_is_not_guessed_at(api, ana, change):
    sound, match = (ana.create(visibility="public") for _ in range(2))
    first = models.Event.objects.filter(match_id=match["id"], seq=1)
    change(created := first.get().data)
    drop_triggers()
    first.update(data=created)
    forget_matches()
    refused(api.get(f"/matches/{match['id']}"), 503, "unavailable")
    assert ok(api.get("/matches"))["results"] == [sound]


def test_an_unknown_event_stops_moves_in_its_match_and_no_quick_match(api, ana, bia, clock):
    waiting, playing = ana.quick(), ana.create(clock_seconds=5)
    for match in (waiting, playing):
        seq, at = match["version"] + 1, times.now()
        models.Event.objects.create(match_id=match["id"], seq=seq, type="lid_closed", at=at, data={})
        models.Match.objects.filter(id=match["id"]).update(version=seq, updated_at=at)
    refused(ana.command(playing, "roll"), 503, "unavailable")
    assert ok(ana.get("/me/matches"))["results"] == []
    assert bia.quick()["id"] != waiting["id"]
