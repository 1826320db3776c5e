"""The account screen, and the server's pages around it."""

import json
import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support.client import PASSWORD, ok
from tests.support.neighbours import Issuer, Mailbox
from tests.support.pages import PHONE, assert_sound, press
from tests.support.programs import eventually
from tests.support.server import Server

pytestmark = pytest.mark.services
TERMS = "https://dice.example/terms"


@pytest.fixture(scope="module")
def neighbours():
    with Mailbox() as mailbox, Issuer() as issuer:
        yield SimpleNamespace(mailbox=mailbox, issuer=issuer)


@pytest.fixture(scope="module")
def site(tmp_path_factory, neighbours):
    env = {"EMAIL_URL": neighbours.mailbox.url, "STB_OIDC_PROVIDERS": json.dumps(neighbours.issuer.providers)}
    with Server(tmp_path_factory.mktemp("site"), **env) as server:
        yield server.start()


def me(player):
    return ok(player.get("/me"))


def sign_in(page, username):
    page.get_by_label("Username or email").fill(username)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    press(page, "Sign in")


def test_an_address_is_confirmed_and_changed_and_each_page_leads_on(site, neighbours, visit):
    ana = site.api.register(email="ana@example.org")
    neighbours.mailbox.link("ana@example.org")
    page = visit("/account", player=ana, viewport=PHONE)
    expect(page.get_by_text("ana@example.org Not confirmed yet")).to_be_visible()
    press(page, "Send again")
    page.goto(link := neighbours.mailbox.link("ana@example.org"))
    press(page, "Confirm")
    assert_sound(page)
    page.goto(link)
    expect(page.get_by_role("link", name="Go to my account")).to_have_attribute("href", "/account")

    page.goto("/account")
    press(page, "Save")
    expect(page.get_by_text("Saved.")).to_be_visible()
    page.get_by_text("Add or change the address").click()
    page.get_by_label("New address").fill("new@example.org")
    page.get_by_label("Password, to change").fill("wrong")
    press(page, "Save the address")
    expect(page.get_by_role("alert")).to_contain_text("password is wrong")
    expect(page.get_by_text("Saved.")).to_be_hidden()
    page.get_by_label("Password, to change").fill(PASSWORD)
    press(page, "Save the address")
    expect(page.get_by_text("new@example.org Not confirmed yet")).to_be_visible()
    expect(page.get_by_text("ana@example.org Confirmed")).to_be_visible()
    assert_sound(page)


def test_switches_save_themselves_and_follow_another_device(site, visit):
    ana = site.api.register()
    page = visit("/account", player=ana)
    page.get_by_text("What is sent").click()
    ok(ana.patch("/me", {"name": "Aninha", "muted": ["clock_low"]}))
    for name in ("Your turn", "Friend requests", "Only friends"):
        page.get_by_role("switch", name=name).click()
    eventually(lambda: me(ana)["challenges_from"] == "friends")
    assert me(ana)["muted"] == ["clock_low", "friend_accepted", "friend_request", "your_turn"]
    expect(page.get_by_label("Name", exact=True)).to_have_value("Aninha")
    expect(page.get_by_role("switch", name="running out")).not_to_be_checked()

    page.route("**/api/v1/me", lambda route: route.abort())
    page.get_by_role("switch", name="Only friends").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(page.get_by_role("switch", name="Only friends")).to_be_checked()


def test_a_device_is_signed_out_and_a_new_password_signs_out_the_rest(site, visit):
    ana = site.api.register("devices")
    tablet, phone = (site.api.log_in("devices", device_name=name) for name in ("Tablet", "Phone"))
    page = visit("/account", player=ana)
    page.locator("li", has_text="Tablet").get_by_role("button").click()
    page.get_by_role("dialog").get_by_role("button", name="Sign it out").click()
    expect(page.locator(".people li")).to_have_count(2)
    assert (tablet.get("/me").status_code, phone.get("/me").status_code) == (401, 200)
    page.get_by_text("Change the password").click()
    page.get_by_label("Current password").fill(PASSWORD)
    page.get_by_label("New password").fill("another long phrase")
    press(page, "Set the password")
    expect(page.locator(".people li")).to_have_count(1)
    ok(
        site.api.log_in("devices", "another long phrase").post(
            "/me/password", {"current": "another long phrase", "password": PASSWORD}
        ),
        204,
    )
    expect(page.get_by_label("Username or email")).to_be_visible()


def test_someone_who_came_by_a_provider_gets_a_username_and_a_password_and_another_unlinks_one(site, neighbours, visit):
    def link(player, subject, password=None):
        body = {"provider": provider, "id_token": neighbours.issuer.token(subject), "password": password}
        return player.session(player.post("/auth/oidc", body))

    provider = next(iter(neighbours.issuer.providers))
    page = visit("/account", player=link(site.api, "first"), viewport=PHONE)
    for name in ("Unlink", "Close", "Sign out", "Cancel"):
        press(page, name)
    page.get_by_label("Choose a username").fill("newcomer")
    press(page, "Take this username")
    expect(page.get_by_text("@newcomer")).to_be_visible()
    page.get_by_text("Set a password").click()
    page.get_by_label("New password").fill(PASSWORD)
    press(page, "Set the password")
    expect(page.get_by_text("Change the password")).to_be_visible()
    site.api.log_in("newcomer")

    member, _phone = link(site.api.register(), "second", PASSWORD), link(site.api, "second")
    page = visit("/account", player=member, viewport=PHONE)
    expect(page.get_by_role("button", name="Sign it out")).to_have_count(1)
    press(page, "Unlink")
    page.get_by_role("dialog").get_by_label("Password").fill(PASSWORD)
    assert_sound(page)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Linked sign-ins")).to_be_hidden()
    expect(page.get_by_role("button", name="Sign it out")).to_have_count(0)
    assert me(member)["identities"] == []


def test_a_guests_matches_outlast_a_failed_merge_a_cut_off_one_and_a_reload(site, visit):
    guest, owner = site.api.guest("Visitor"), site.api.register("owner")
    match = guest.create()
    page = visit("/account?next=/friends", player=guest, viewport=PHONE)
    sign_in(page, "owner")
    press(page, "No, thanks")
    expect(page.get_by_role("dialog")).to_contain_text(
        "You lose the matches, statistics, streak and friends of Visitor"
    )
    press(page, "Cancel")
    assert_sound(page)
    for fail in (lambda route: route.abort(), lambda route: route.fetch() and route.abort()):
        page.route("**/me/merge", fail, times=1)
        press(page, "Bring them along")
        expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
        page.goto("/inbox")
        expect(page.get_by_text("not in this account yet")).to_be_visible()
        page.go_back()
    press(page, "Bring them along")
    expect(page.get_by_role("dialog")).to_contain_text("1 match is now in this account.")
    press(page, "Close")
    expect(page.get_by_role("heading", name="Your friend code")).to_be_visible()
    assert owner.fetch(match)["host"] == owner.id
    assert guest.token not in page.evaluate("JSON.stringify(localStorage)")


def test_declining_merges_nothing_and_signing_in_leads_to_no_other_site(site, visit):
    guest, _ = site.api.guest(), site.api.register("decliner")
    guest.create()
    page = visit("/account?next=//localhost:1/", player=guest)
    sign_in(page, "decliner")
    press(page, "No, thanks")
    press(page, "Leave them behind")
    expect(page).to_have_url("/")
    assert guest.token not in page.evaluate("JSON.stringify(localStorage)") and me(guest)["is_guest"]


def test_signing_out_here_is_not_taken_for_a_sign_out_elsewhere_when_the_socket_hears_first(site, visit):
    page, held = visit("/account", player=site.api.register()), []
    page.route("**/auth/logout", lambda route: held.append((route, route.fetch())))
    press(page, "Sign out")
    expect(page.get_by_text("This device was signed out")).to_be_visible()
    eventually(lambda: page.wait_for_timeout(10) or held)
    held[0][0].fulfill(response=held[0][1])
    expect(page).to_have_url("/")
    expect(page.get_by_text("This device was signed out")).to_be_hidden()


def test_a_banned_player_is_told_why_and_can_export_and_delete(site, visit):
    cheat = site.api.register("cheat")
    page = visit("/inbox", player=cheat, viewport=PHONE)
    expect(page.get_by_text("Nothing yet")).to_be_visible()
    site.shell(
        "from accounts.models import Player; from accounts.services.social import sanctions;"
        "sanctions.ban(Player.objects.get(username='cheat'), 'Loaded dice', None)"
    )
    expect(page.get_by_text("This account is banned. Reason: Loaded dice")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Nothing yet")).to_be_visible()
    page.get_by_role("link", name="Go to my account").click()
    with page.expect_download() as download:
        press(page, "Download my data")
    assert '"username": "cheat"' in download.value.path().read_text()
    assert_sound(page)
    press(page, "Delete my account")
    page.get_by_label("Password, to delete").fill(PASSWORD)
    press(page, "Delete for good")
    expect(page.get_by_text("banned")).to_have_count(0)
    assert cheat.get("/me").status_code == 401


def test_registering_needs_the_operators_terms_and_a_member_is_asked_for_new_ones(site, visit):
    def have_terms(route):
        terms, home = {"terms_version": version, "links": {"terms": TERMS}}, ok(guest.get("/me/home"))
        app = home["app"] | terms
        route.fulfill(json=app if route.request.url.endswith("/app") else home | {"app": app})

    guest, version = site.api.guest(), "2030-01"
    page = visit("/inbox", player=guest, viewport=PHONE)
    page.route(re.compile("/api/v1/(app|me/home)$"), have_terms)
    page.goto("/account")
    page.get_by_label("Username", exact=True).fill("careful")
    page.get_by_label("Choose a password").fill(PASSWORD)
    press(page, "Register")
    expect(page.get_by_label("I accept the terms")).to_be_focused()
    expect(page.get_by_role("link", name="Read the terms")).to_have_attribute("href", TERMS)
    assert_sound(page)
    page.get_by_label("I accept the terms").check()
    press(page, "Register")
    expect(page).to_have_url("/")
    assert me(guest)["accepted_terms"] == "2030-01"
    version = "2031-01"
    page.goto("/account")
    press(page, "I accept the terms")
    eventually(lambda: page.wait_for_timeout(10) or me(guest)["accepted_terms"] == "2031-01")


def test_the_servers_pages_follow_the_clients_language_switch(visit):
    page = visit("/account")
    press(page, "Português")
    expect(page.get_by_role("heading", name="Conta", exact=True)).to_be_visible()
    for path, words in {"/nowhere": "Não há nada aqui", "/account/delete": "Excluir minha conta"}.items():
        page.goto(path)
        expect(page.get_by_text(words)).to_be_visible()


def test_an_unconfirmed_address_is_mentioned_at_every_step(site, visit):
    page, warning = visit("/account", viewport=PHONE), "only your username, unsure, signs you in"
    page.get_by_label("Username", exact=True).fill("unsure")
    page.get_by_label("Choose a password").fill(PASSWORD)
    page.get_by_label("Email (optional)").fill("unsure@example.org")
    press(page, "Register")
    expect(page.get_by_role("dialog", name="Confirm your address")).to_contain_text(warning)
    page.goto("/account"), press(page, "Sign out")
    expect(page.get_by_role("dialog")).to_contain_text(warning)
    press(page.get_by_role("dialog"), "Sign out")
    expect(page).to_have_url("/")
    page.get_by_role("link", name="Sign in").click()
    sign_in(page, "unsure@example.org")
    expect(page.get_by_role("alert")).to_contain_text("Your username works")
    page.get_by_text("Forgot your password?").click()
    page.get_by_label("Email", exact=True).fill("unsure@example.org")
    press(page, "Send a link")
    expect(page.get_by_text("Then the address may not be confirmed.")).to_be_visible()
    assert_sound(page)


def test_a_guest_with_nothing_to_bring_gets_no_offer(site, visit):
    site.api.register("empty-handed")
    page = visit("/account", player=site.api.guest())
    sign_in(page, "empty-handed")
    expect(page).to_have_url("/")
    assert "guest:" not in page.evaluate("Object.keys(localStorage).join()")


def test_the_offer_warns_of_a_shared_match_and_waits_for_its_own_account(site, visit):
    guest, owner, _ = site.api.guest("Visitor"), site.api.register("first-owner"), site.api.register("next-person")
    guest.against(owner)
    page = visit("/account", player=guest)
    for username, is_offered in (("first-owner", True), ("next-person", False), ("first-owner", True)):
        sign_in(page, username)
        expect(page.locator("header")).to_contain_text(username)
        page.locator("header").get_by_role("link", name=username).click()
        expect(page.get_by_role("heading", name="Your profile")).to_be_visible()
        expect(page.get_by_text("Visitor has 1 unfinished match against this account")).to_be_visible(
            visible=is_offered
        )
        expect(page.get_by_role("button", name="Bring them along")).to_be_visible(visible=is_offered)
        press(page, "Sign out")
        expect(page).to_have_url("/")
        page.get_by_role("link", name="Sign in").click()
