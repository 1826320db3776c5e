"""What staff read of a match: in the list, on its screen, and in the CSV."""

import csv
import html
import io
import re

from django.utils.formats import date_format

from common import times
from games.admin import match_screen
from games.services.account import deletion
from tests.support.challenges import challenge, finished
from tests.support.client import LOCAL, ME, OPEN, ok, play_out
from tests.support.contests import begin, host

MATCHES = "games/match"


def screen(staff, match, **query):
    return staff.page(f"{MATCHES}/{match['id']}/change/", **query)


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]+>", "", markup)).split())


def lines(staff, match):
    return [*map(words, re.findall('<td colspan="3">(.*?)</td>', screen(staff, match)))]


def column(staff, name):
    return [*map(words, re.findall(f'<td class="field-{name}">(.*?)</td>', staff.page(f"{MATCHES}/")))][::-1]


def test_a_voided_or_cancelled_match_has_no_winner_anywhere(ana, bia, root):
    def winners(match):
        file = root.ask(MATCHES, "export", match["id"], confirmed="1", reason="x").getvalue().decode("utf-8-sig")
        page, own = screen(root, match), root.page(f"accounts/player/{ana.id}/change/")
        marks = ['class="winner"' in page, "The match went to Ana" in page, "· winner" in own]
        return [line["won"] for line in csv.DictReader(io.StringIO(file))], marks

    match, live = finished(ana, bia), ana.against(bia)
    assert winners(match) == (["True", "False"], [True] * 3)
    root.act(MATCHES, "void", match["id"]), root.act(MATCHES, "cancel", live["id"])
    assert winners(match) == winners(live) == (["", ""], [False] * 3)
    assert "Voided by the staff. This match has no winner" in screen(root, match)
    assert "Cancelled. This match has no winner" in screen(root, live)
    assert column(root, "state") == ["voided", "cancelled"]
    assert 'class="status-voided"' in root.page(f"accounts/player/{ana.id}/change/")
    # As released, the API keeps the result that the log gives. The status says that it no longer stands.
    export = ok(ana.get("/me/export"))
    kept = next(record["match"] for record in export["matches"] if record["match"]["id"] == match["id"])
    assert (kept["status"], kept["result"], export["stats"]["wins"]) == ("voided", match["result"], 0)


def test_the_story_names_everyone_who_came_and_went_with_the_date(api, ana, bia, moderator, clock):
    caio, davi = api.guest("<Caio>"), api.guest("Davi")
    match = ana.create(ME, OPEN | {"for": bia.id}, OPEN | {"for": davi.id}, OPEN)
    ok(caio.post(f"/invites/{ana.code(match)}/join"))
    caio.do(match, "leave"), bia.command(match, "decline"), davi.do(match, "join")
    ana.do(match, "start"), davi.do(match, "resign")
    rematch = davi.do(match, "rematch")
    assert lines(moderator, match) == [
        "Ana made the match. A seat was held for Bia. A seat was held for Davi.",
        "<Caio> took a seat.",
        "<Caio> left their seat.",
        "Bia declined the seat that was held for them.",
        "Davi took a seat.",
        "The match started, with Ana, Davi.",
        "Davi resigned.",
        "The match went to Ana.",
        "A rematch was offered. See the match",
    ]
    assert lines(moderator, rematch) == ["Davi made the match. A seat was held for Ana."]
    page = screen(moderator, match)
    assert page.count(f'"quiet">{date_format(times.now(), "SHORT_DATE_FORMAT")} ') == 9 and "<Caio>" not in page


def test_the_story_tells_of_quick_matches_boards_and_merges(api, ana, bia, moderator):
    assert lines(moderator, bia.quick()) == ["A quick match was opened.", "Bia took a seat."]
    board = begin(ana, contest := host(ana))
    moderator.act("contests/contest", "cancel", contest["id"])
    assert not lines(moderator, board)
    match, account = ana.do(ana.create(), "resign"), api.register("anabela")
    ok(account.post("/me/merge", {"token": ana.token}))
    assert lines(moderator, match) == [
        "anabela made the match.",
        "The match started, with anabela.",
        "anabela resigned.",
        "The match ended with no winner.",
        "anabela had been here as a guest, and merged that guest into their account.",
    ]


def test_a_boards_story_is_told_once_its_contest_ends(ana, moderator, clock):
    board = begin(ana, host(ana))
    clock.run(7 * 24 * 3600)
    assert lines(moderator, board)[0] == "Ana began board 1 of a contest."


def test_a_solo_round_that_leaves_tiles_open_has_no_winner(ana, moderator, loaded_dice):
    loaded_dice((1, 1), (1, 1))
    told = lines(moderator, play_out(ana.create(), ana))
    assert told[2:] == ["Round 1 ended with no winner.", "The match ended with no winner."]


def test_seat_cards_show_the_rounds_won(ana, moderator):
    match = play_out(ana.create(ME, LOCAL, rules={"wins_needed": 2}), ana)
    assert re.findall(r"rounds won: (\d)", screen(moderator, match)) == [str(seat["wins"]) for seat in match["seats"]]


def test_the_list_shows_every_kind_of_seat(ana, bia, moderator):
    ana.create(ME, {"kind": "bot", "level": "easy"}, {"kind": "local", "name": "<i>"}, OPEN)
    challenge(ana, bia)
    ana.do(ana.create(ME, OPEN), "start", fill="expert")
    ana.create(*[LOCAL] * 8)
    assert column(moderator, "players") == [
        "Ana, Hops (easy), <i> (local), Free seat",
        "Ana, Held for Bia",
        "Ana, Hops (expert)",
        "Caio (local), " * 6 + "and 2 more, hosted by Ana",
    ]


def test_a_deleted_player_has_no_link_and_an_old_link_says_what_became_of_them(ana, bia, moderator):
    match = finished(ana, bia)
    deletion.delete(bia.id)
    for page in (screen(moderator, match), moderator.page(f"{MATCHES}/")):
        assert "Deleted player" in page and f"/{bia.id}/change/" not in page and f"/{ana.id}/change/" in page
    assert "This account was deleted" in moderator.page(f"accounts/player/{bia.id}/change/")
    moderator.player.groups.clear()
    assert "This account was deleted" not in moderator.get(f"/admin/accounts/player/{bia.id}/change/").text


def test_a_long_story_comes_in_pages_that_hold_every_event_once(ana, moderator, monkeypatch, loaded_dice):
    monkeypatch.setattr(match_screen, "PAGE", 3)
    loaded_dice(*[(1, 1)] * 5, (6, 6), (1, 1))
    match = play_out(ana.create(ME, LOCAL, LOCAL, rules={"max_tiles": 2, "tiles": 12}), ana)
    pages = [screen(moderator, match, page=number) for number in (1, 2, 3)]
    seqs = [int(seq) for page in pages for seq in re.findall(r"<tr><td>(\d+)</td>", page)]
    assert seqs == [*range(1, match["version"] + 1)]
    assert [page.count('<td class="quiet">') for page in pages] == [3, 3, 1] and 'href="?page=2"' in pages[0]
    assert "made the match" in screen(moderator, match, page="x") and "went to" in screen(moderator, match, page=99)
