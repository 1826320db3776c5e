"""One call for an app's first screen."""

from games.models import Standing
from tests.support.client import LOCAL, ME, OPEN, ok, refused
from tests.support.contests import begin, play_board


def home(player, **headers):
    return ok(player.get("/me/home", headers))


def ids(rows):
    return [row["id"] for row in rows]


def test_its_parts_are_as_their_own_routes_give_them(ana, bia):
    play_board(ana, ok(ana.get("/daily")))
    match = ana.against(bia)
    bia.create(ME, OPEN | {"for": ana.id})
    ok(bia.request("PUT", f"/me/friends/{ana.id}"))
    asking = {"Accept-Language": "pt-BR"}
    shown = home(ana, **asking)
    assert shown == {
        "app": ok(ana.get("/app", asking)) | {"now": shown["app"]["now"]},
        "me": ok(ana.get("/me")),
        "daily": ok(ana.get("/daily", asking)),
        "matches": [match],
        "challenges": ok(ana.get("/me/challenges"))["results"],
        "players": [{"id": bia.id, "name": "Bia", "username": None, "is_guest": True, "avatar": None, "rating": None}],
        "counts": {"matches": 1, "challenges": 1, "friend_requests": 1, "unread": 2},
    }
    assert home(bia)["counts"] == {"matches": 2, "challenges": 0, "friend_requests": 0, "unread": 0}


def test_it_needs_a_token(api):
    refused(api.get("/me/home"), 401, "unauthenticated")


def test_my_moves_come_first_and_boards_and_ended_matches_are_left_out(clock, ana, bia):
    mine, local = ana.against(bia), ana.create(LOCAL, ME)
    theirs, waiting = bia.against(ana), ana.create(ME, OPEN)
    ana.do(ana.create(), "resign"), begin(ana, ok(ana.get("/daily")))
    assert ids(home(ana)["matches"]) == ids([local, mine, waiting, theirs])
    assert home(ana)["counts"]["matches"] == 4


def test_the_lists_end_at_twenty_and_the_counts_go_on(api, clock, ana):
    oldest, hosts = ana.create(), [api.guest() for _ in range(21)]
    waiting = [ana.create(ME, OPEN) for _ in range(21)]
    for host in hosts:
        host.create(ME, OPEN | {"for": ana.id})
    shown = home(ana)
    assert ids(shown["matches"]) == ids([oldest, *waiting[:1:-1]])
    assert shown["challenges"] == ok(ana.get("/me/challenges"))["results"]
    assert sorted(ids(shown["players"])) == sorted(host.id for host in hosts[1:])
    assert (shown["counts"]["matches"], shown["counts"]["challenges"]) == (22, 21)


def test_players_are_the_seated_with_their_ratings(api, ana, bia):
    rated, leaver = api.register("caio"), api.guest()
    Standing.objects.filter(player_id=rated.id).update(rating=1234)
    ana.against(rated, leaver), ana.against(rated), ana.create(ME, OPEN | {"for": bia.id})
    ok(leaver.post("/me/delete"), 204)
    assert home(ana)["players"] == [
        {"id": rated.id, "name": "caio", "username": "caio", "is_guest": False, "avatar": None, "rating": 1234}
    ]


def test_the_etag_changes_with_anything_but_the_time(clock, ana, bia):
    match = ana.against(bia)
    for change in (
        lambda: ana.move(match),
        lambda: ok(bia.patch("/me", {"name": "Beatriz"})),
        lambda: ok(bia.request("PUT", f"/me/friends/{ana.id}")),
        lambda: ok(ana.post("/me/inbox/read"), 204),
        lambda: clock.run(24 * 3600),
    ):
        known = {"If-None-Match": ana.get("/me/home").headers["ETag"]}
        clock.run(5)
        again = ana.get("/me/home", known)
        assert (again.status_code, again.content, again.headers["Cache-Control"]) == (304, b"", "no-store")
        change()
        assert ana.get("/me/home", known).status_code == 200
