"""Who may react, and who hears of it."""

from tests.support.challenges import block
from tests.support.client import LOCAL, ME, OPEN, invalid, ok, refused


def react(player, match, reaction="nice"):
    return player.command(match, "react", reaction=reaction)


def test_only_the_seated_react_and_only_until_a_minute_after_the_end(api, ana, bia, clock):
    match, private = ana.against(bia), ana.create(visibility="private")
    for name in ok(api.get("/app"))["reactions"]:
        ok(react(bia, match, name), 204)
    assert invalid(react(ana, match, "you stink")) == {"reaction"}
    refused(react(api.guest(), match), 403, "not_seated")
    refused(react(bia, private), 404, "not_found")
    assert ana.fetch(match)["version"] == match["version"]
    bia.do(match, "resign"), clock.run(59)
    ok(react(bia, match), 204)
    clock.run(2)
    refused(react(bia, match), 409, "match_over")


def test_one_in_two_seconds_and_a_refused_one_is_not_counted(ana, bia, settings):
    match, settings.RATE_LIMITS = ana.against(bia), True
    react(ana, match, "boo")
    ok(react(ana, match), 204), ok(react(bia, match), 204)
    again = react(ana, match)
    refused(again, 429, "rate_limited")
    assert again.headers["Retry-After"] in ("1", "2")


def test_the_matchs_sockets_hear_it_unless_the_sender_has_a_block(server):
    ana, bia, caio = (server.api.guest() for _ in range(3))
    match = ana.create(LOCAL, ME, OPEN, OPEN, visibility="public")
    bia.do(match, "join"), caio.do(match, "join"), block(caio, bia)
    with server.api.watch(match) as spectator, bia.watch(match) as seated, ana.socket("/ws/v1/me") as own:
        spectator.next("update"), seated.next("update"), own.next("matches")
        for player, reaction in ((bia, "ouch"), (caio, "wow"), (ana, "hello")):
            ok(react(player, match, reaction), 204)
        assert spectator.next() == seated.next() == {"type": "reaction", "seat": 1, "reaction": "hello"}
        bia.do(match, "resign")
        assert own.next()["type"] == "match"
