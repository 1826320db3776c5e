"""A real call of every operation, as an app makes it. A new operation needs a line here."""

from django.test import override_settings

from accounts.models import AppSettings, Player
from accounts.notices.push.setup import WebSetup
from accounts.services.auth import recovery
from games.contests import hosting
from tests.generated.app import Phone
from tests.support.client import LOCAL, ME, OPEN, PASSWORD, mover, next_move
from tests.support.push_services import Browser

ADDRESS = "ana@example.org"


def take(app, mailbox, issuer, clock):
    nobody = Phone(app)
    ana = sign_in(nobody, mailbox, issuer)
    bia = nobody.signed_in(nobody.register({"username": "bia", "password": PASSWORD, "name": "João 🎲"}))
    befriend(ana, bia)
    gather(ana, bia)
    challenge(ana, bia)
    match = play(ana, bia)
    look_back(ana, bia, match)
    compete(ana)
    wait(ana, bia, clock)
    ask_for_pushes(ana)
    keep_data(ana)
    manage_the_account(ana, bia, match)
    assert not app.untried, f"tests/generated/tour.py must call {sorted(app.untried)}"


def sign_in(nobody, mailbox, issuer):
    AppSettings.objects.create(id=1, min_ios="1.2", notice_en="Welcome.", terms="https://example.org/terms")
    assert nobody.getApp()["notice"]
    nobody.guest("Ana").register({"username": "ana", "password": PASSWORD, "email": ADDRESS})
    nobody.confirmEmail({"token": mailbox.token(ADDRESS)})
    nobody.requestPasswordReset({"email": ADDRESS})
    nobody.resetPassword({"token": mailbox.token(ADDRESS), "password": PASSWORD})
    ana = nobody.signed_in(nobody.logIn({"login": "ana", "password": PASSWORD, "device_name": "Phone"}))
    ana.logInWithOpenId({"provider": "test", "id_token": issuer.token(), "password": PASSWORD})
    assert ana.getMe()["identities"]
    nobody.getMe(refused="unauthenticated")
    lost = Player.objects.get(id=nobody.guest("Ana's tablet").id)
    guest = nobody.signed_in(nobody.recoverAccount({"token": recovery.make_link(lost).partition("=")[2]}))
    match = guest.createMatch({})["match"]["id"]
    ana.mergeGuest({"token": guest.token})
    assert ana.listEvents(id=match)["results"][-1]["data"] == {"from": guest.id, "to": ana.id}
    return ana


def befriend(ana, bia):
    assert ana.findPlayers(q="bia")["results"]
    ana.addFriend(player=bia.id)
    bia.addFriend(player=ana.id)
    assert ana.listFriends(state="friend")["results"]
    ana.readInbox({"until": ana.listInbox()["results"][0]["id"]})


def gather(ana, bia):
    match = ana.createMatch({"seats": [ME, LOCAL, OPEN, OPEN], "visibility": "public"})["match"]["id"]
    assert ana.listPublicMatches(status="waiting")["results"]
    bia.joinMatch(id=match)
    bia.leaveMatch(id=match)
    code = ana.getInvite(id=match)["code"]
    bia.getInvitedMatch(code=code)
    bia.joinByInvite(code=code)
    ana.startMatch({"fill": "easy"}, id=match)
    bia.resign({}, id=match)
    ana.createMatch({"rules": {"tiles": 11}}, refused="invalid")


def challenge(ana, bia):
    seats = [ME, OPEN | {"for": bia.id}]
    match = ana.createMatch({"seats": seats})["match"]["id"]
    ana.createMatch({"seats": seats}, refused="already_challenged")
    assert bia.listChallenges()["results"][0]["seats"][1]["held_for"]["id"] == bia.id
    assert bia.getHome()["players"][0]["id"] == ana.id
    assert bia.declineMatch(id=match)["events"][0]["type"] == "seat_declined"


def play(ana, bia):
    solo = ana.createMatch({})["match"]
    ana.getHint(id=solo["id"])
    ana.roll({"dice": 2, "nonce": "5eed", "version": solo["version"]}, id=solo["id"])
    ana.roll({"version": solo["version"]}, id=solo["id"], refused="stale_version")
    ana.solve(open="1,2,4", total=6)
    ana.quickMatch({"players": 2})
    match = bia.quickMatch({})["match"]
    while match["turn"]:
        operation, body = next_move(match)
        match = getattr(mover(match, [ana, bia]), operation)(body, id=match["id"])["match"]
    ana.react({"reaction": "good_game"}, id=match["id"])
    ana.rematch(id=match["id"])
    return match["id"]


def look_back(ana, bia, match):
    ana.listEvents(id=match)
    ana.listMatchRatings(id=match)
    ana.getHeadToHead(id=bia.id)
    ana.getAnalysis(id=match)
    assert ana.listMyMatches(limit=1)["next"]
    assert ana.listMyRatings()["results"]
    ana.getPlayer(id=bia.id)
    ana.getLeaderboard(board="wins")


def compete(ana):
    contest = ana.createContest({"name": "Friday", "boards": 2, "rules": {"tiles": 12, "scoring": "digits"}})["id"]
    ana.resign({}, id=ana.playContest(id=contest)["match"]["id"])
    assert ana.getContest(id=contest)["me"]["total"] == ana.getStandings(id=contest)["me"]["total"] == 123456789101112
    assert ana.getDaily()["streak"] and ana.listMyContests()["results"] and ana.listMyMistakes()["results"]
    hosting.plan("public", "Open").save()
    assert ana.listContests()["results"]


def wait(ana, bia, clock):
    match = ana.createMatch({"rules": {"tiles": 12, "scoring": "digits"}, "clock_seconds": 60})["match"]["id"]
    ana.roll({}, id=match)
    clock.run(61)
    assert ana.getRecord(id=match)["match"]["seats"][0]["score"] == 123456789101112
    match = ana.createMatch({"seats": [ME, OPEN]})["match"]["id"]
    bia.joinByInvite(code=ana.getInvite(id=match)["code"])
    clock.run(3 * 24 * 3600)
    bia.claimMatch({}, id=match)
    ana.getMatch(id=match)


@override_settings(PUSH={"web": WebSetup("mailto:ops@example.org", ("127.0.0.1",))})
def ask_for_pushes(ana):
    assert ana.getApp()["web_push_key"]
    ana.registerPush({"service": "web", "token": "https://127.0.0.1/ana", "keys": Browser().keys})
    ana.registerPush({"service": "fcm", "token": "a-token"}, refused="invalid")
    assert "web" in [device["push_service"] for device in ana.listDevices()["results"]]
    ana.unregisterPush()


def keep_data(ana):
    assert ana.updateMe({"avatar": "fox"})["avatar"] == "fox"
    ana.putMyData({"value": '{"é": [1]}', "version": 0}, key="skin")
    ana.putMyData({"value": "", "version": 0}, key="skin", refused="stale_version")
    assert ana.listMyData()["results"] == [ana.getMyData(key="skin")]
    ana.deleteMyData(key="skin")


def manage_the_account(ana, bia, match):
    ana.updateMe({"muted": ["your_turn"]})
    assert ana.updateMe({"language": "pt-BR"}).items() >= {"email": ADDRESS, "muted": ["your_turn"]}.items()
    ana.changePassword({"current": PASSWORD, "password": PASSWORD})
    ana.reportPlayer({"player": bia.id, "reason": "name", "match": match})
    ana.removeFriend(player=bia.id)
    ana.blockPlayer(player=bia.id)
    assert ana.listBlocks()["results"]
    ana.exportMe()
    ana.unblockPlayer(player=bia.id)
    ana.unlinkIdentity({"password": PASSWORD}, provider="test")
    ana.logIn({"login": "ana", "password": PASSWORD})
    tablet = next(device["id"] for device in ana.listDevices()["results"] if not device["current"])
    ana.updateDevice({"name": "Tablet"}, id=tablet)
    ana.revokeDevice(id=tablet)
    ana.logOut()
    bia.deleteMe({"password": PASSWORD})
