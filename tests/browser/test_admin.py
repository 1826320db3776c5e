import pytest
from playwright.sync_api import expect

from tests.support.client import PASSWORD, ok, refused
from tests.support.pages import press

pytestmark = pytest.mark.services
NAME = "<img src=x onerror=alert(1)>"


def confirm(page, reason):
    assert page.locator("img[src=x]").count() == 0
    page.get_by_label("Reason").fill(reason)
    press(page, "Confirm")
    expect(page.get_by_text("done for 1 row")).to_be_visible()
    assert page.locator("img[src=x]").count() == 0


def test_a_moderator_finds_a_reported_player_bans_them_and_voids_their_match(site, visit):
    cheat, victim = site.api.register(name=NAME), site.api.register()
    cheat.quick()
    match = victim.do(victim.quick(), "resign")
    ok(victim.post("/reports", {"player": cheat.id, "reason": "cheating", "match": match["id"], "text": NAME}), 201)
    site.api.register("mod")
    site.shell("from accounts.services.staff import *; appoint(Player.objects.get(username='mod'))")
    watcher = visit(f"/matches/{match['id']}")

    page = visit("/admin/")
    page.get_by_label("Username").fill("mod")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    page.get_by_role("link", name=f"{NAME}: cheating").click()
    report = page.url
    page.get_by_role("link", name=NAME).click()
    press(page, "Ban")
    page.get_by_label("Days").fill("7")
    page.get_by_label("What to tell them").fill("You cheated")
    confirm(page, "Read the database")
    expect(page.get_by_text("Banned until")).to_be_visible()
    page.goto(report)
    page.get_by_role("link", name="See the match").click()
    press(page, "Void the match")
    confirm(page, "Won by cheating")
    page.goto(report)
    press(page, "Close the report")
    confirm(page, "Banned")

    expect(watcher.locator(".status")).to_have_text("This match was voided.")
    assert refused(cheat.post("/matches"), 403, "banned")["reason"] == "You cheated"
    assert ok(victim.get(f"/players/{victim.id}"))["rating"] is None
    for listing in ("accounts/player/", "games/match/", "accounts/report/?state=all"):
        page.goto(f"/admin/{listing}")
        assert NAME in page.locator("#result_list").inner_text() and page.locator("img[src=x]").count() == 0


def test_names_keep_their_room_on_a_phone_in_portuguese(site, visit):
    player, other = site.api.register(name="João Ávila"), site.api.register("chefe")
    player.against(other)
    ok(other.post("/reports", {"player": player.id, "reason": "cheating", "text": "a" * 300}), 201)
    site.shell("from accounts.services.staff import *; appoint(Player.objects.get(username='chefe'))")
    page = visit("/admin/", locale="pt-BR", viewport={"width": 375, "height": 700})
    page.locator("#id_username").fill("chefe")
    page.locator("#id_password").fill(PASSWORD)
    press(page, "Entrar")
    expect(page.get_by_role("heading", name="Hoje")).to_be_visible()

    def width(path, cell):
        page.goto(f"/admin/{path}")
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        return page.locator(cell).first.bounding_box()["width"]

    assert width("games/match/", "td.field-players") > 150
    assert width("accounts/report/", "th.field-created_at") < 130
    assert width(f"accounts/player/{player.id}/change/", "td.typed:has-text('trapaça')") > 75


def test_support_gets_a_member_back_in_and_a_double_click_keeps_the_link(site, visit):
    lost, here = site.api.register("esquecida", name="Ana"), site.api.guest("Meanwhile")
    here.create()
    site.shell(f"Player.objects.create_superuser('support', {PASSWORD!r})")
    page = visit(f"/admin/accounts/player/{lost.id}/change/")
    page.get_by_label("Username").fill("support")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    press(page, "Make a recovery link")
    page.get_by_label("Reason").fill("Named her devices")
    page.get_by_role("button", name="Confirm").dblclick(delay=5)
    link = page.locator("#link").inner_text()

    phone = visit(link[link.index("/account") :], here)
    expect(phone.get_by_text("It takes the place of Meanwhile")).to_be_visible()
    phone.get_by_label("New password").fill("short")
    press(phone, "Sign in")
    expect(phone.get_by_text("too short")).to_be_visible()
    phone.get_by_label("New password").fill("a new pass phrase")
    press(phone, "Sign in")
    expect(phone.get_by_role("dialog")).to_contain_text("Your username is esquecida.")
    expect(phone.get_by_text("Bring your matches along?")).to_be_attached()
    assert "token" not in phone.url and site.api.log_in("esquecida", "a new pass phrase").id == lost.id
    refused(lost.get("/me"), 401, "unauthenticated")
    phone.goto(link[link.index("/account") :])
    press(phone, "Sign in with no password")
    expect(phone.locator("main").get_by_role("alert")).to_contain_text("has been used")


def test_going_back_to_a_saved_form_does_not_bring_its_answers_back(site, visit):
    site.shell(f"Player.objects.create_superuser('boss', {PASSWORD!r})")
    page = visit("/admin/accounts/appsettings/")
    page.get_by_label("Username").fill("boss")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    page.get_by_label("Oldest iOS version").fill("10")
    page.get_by_label("Reason").fill("Mine")
    press(page, "Save")
    expect(page.locator(".messagelist")).to_be_visible()
    site.shell("AppSettings.objects.update(min_ios='11')")
    page.go_back()
    expect(page.get_by_label("Oldest iOS version")).to_have_value("11")
    page.goto("/admin/contests/contest/add/")
    page.get_by_label("Name").fill("Cup")
    page.get_by_label("Reason").fill("Once")
    press(page, "Schedule a contest")
    expect(page.locator(".messagelist")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Name")).to_have_value("")
