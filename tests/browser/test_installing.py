"""The manifest, the service worker and Web Push. No real push service is reached: the subscription is a stand-in's."""

import json
import struct

import pytest
from playwright.sync_api import expect

from tests.support.challenges import challenge
from tests.support.client import ok
from tests.support.pages import PHONE, assert_sound, press
from tests.support.programs import eventually
from tests.support.push_services import PushServices
from tests.support.pushing import service_of
from tests.support.server import Server

pytestmark = pytest.mark.services
IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Version/18.0 Safari/604.1"
PUSH_MANAGER = """
const subscription = { toJSON: () => (%s), unsubscribe: async () => localStorage.removeItem("subscribed") };
PushManager.prototype.getSubscription = async () => (localStorage.subscribed ? subscription : null);
PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
  localStorage.subscribed = applicationServerKey;
  return subscription;
};
"""
SHOWN = """async () => Object.fromEntries((await (await navigator.serviceWorker.ready).getNotifications())
  .map(({ title, body }) => [title, body]))"""
# No tool can tap a system notification, so the worker is handed the event.
TAP = """async (title) => {
  const notification = (await registration.getNotifications()).find((shown) => shown.title === title);
  dispatchEvent(Object.assign(new NotificationEvent("notificationclick", { notification }), { waitUntil() {} }));
}"""
# Safari shows a notification beside one with the same tag. The pushes come at once, as after a time offline.
PUSH_TO_SAFARI = """async (contents) => {
  const show = registration.showNotification.bind(registration), waits = [];
  registration.showNotification = (title, { tag, renotify, ...options }) => show(title, options);
  for (const content of contents) {
    const event = new PushEvent("push", { data: JSON.stringify(content) });
    dispatchEvent(Object.assign(event, { waitUntil: (work) => waits.push(work) }));
  }
  await Promise.all(waits);
  return (await registration.getNotifications()).map(({ title }) => title).sort();
}"""


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    with PushServices(tmp_path_factory.mktemp("push")) as services:
        yield services


@pytest.fixture(scope="module")
def site(tmp_path_factory, services):
    with Server(tmp_path_factory.mktemp("site"), **services.env) as server:
        services.web.server_key = ok(server.start().api.get("/app"))["web_push_key"]
        yield server


@pytest.fixture
def phone(visit, services):
    """The account screen, with a worker, in a browser whose push service is the stand-in."""

    def phone(player=None, **options):
        page = visit("/offline", player=player, viewport=PHONE, service_workers="allow", **options)
        made = services.web.registration()
        page.context.add_init_script(PUSH_MANAGER % json.dumps({"endpoint": made["token"], "keys": made["keys"]}))
        page.goto("/account")
        eventually(lambda: page.evaluate("navigator.serviceWorker.controller?.state") == "activated")
        return page

    return phone


def deliver(page, site, data, title):
    """Return all that is on show when `title` first is. Waiting for the others to go proves nothing: they expire."""
    devtools, registrations = page.context.new_cdp_session(page), []
    devtools.on("ServiceWorker.workerRegistrationUpdated", lambda event: registrations.extend(event["registrations"]))
    devtools.send("ServiceWorker.enable")
    eventually(lambda: page.wait_for_timeout(10) or registrations)
    to = {"origin": f"http://localhost:{site.port}", "registrationId": registrations[0]["registrationId"]}
    devtools.send("ServiceWorker.deliverPushMessage", to | {"data": data})
    return eventually(lambda: title in (shown := page.evaluate(SHOWN)) and shown)


def test_a_push_goes_from_the_switch_to_the_screen_that_it_is_about_until_signing_out(site, services, phone):
    ana, bia = site.api.register(), site.api.guest("Bia")
    page = phone(ana, permissions=["notifications"])
    switch = page.get_by_role("switch", name="Notify me on this device")
    switch.click()
    expect(page.get_by_text("This device · gets notifications")).to_be_visible()
    assert page.evaluate("localStorage.subscribed") == services.web.server_key
    switch.click()
    eventually(lambda: service_of(ana) is None and page.evaluate("localStorage.subscribed") is None)
    switch.click()
    eventually(lambda: service_of(ana) == "web")
    ok(ana.request("DELETE", "/me/push"), 204)
    page.reload()
    eventually(lambda: service_of(ana) == "web")
    expect(switch).to_be_checked()

    match = challenge(bia, ana)
    (pushed,) = services.web.take()
    first = json.dumps(pushed.data | {"title": pushed.title, "text": pushed.text})
    assert deliver(page, site, first, "Bia challenges you") == {"Bia challenges you": "A seat is held for you."}
    second = json.dumps({"title": "Your turn", "text": "Roll.", "match": match["id"]})
    assert deliver(page, site, second, "Your turn") == {"Your turn": "Roll."}
    page.context.service_workers[-1].evaluate(TAP, "Your turn")
    expect(page).to_have_url(f"/matches/{match['id']}")
    deliver(page, site, "not JSON", f"localhost:{site.port}")

    page.goto("/account")
    press(page, "Sign out")
    eventually(lambda: page.evaluate(SHOWN) == {} and page.evaluate("localStorage.subscribed") is None)
    assert page.evaluate("localStorage.push") is None


def test_a_matchs_push_replaces_its_earlier_one_where_the_tag_is_ignored(site, phone):
    worker = phone(site.api.guest(), permissions=["notifications"]).context.service_workers[-1]
    pushes = [{"title": "Hello"}, *({"title": title, "match": title[0]} for title in ("a1", "b1", "a2", "a3"))]
    assert worker.evaluate(PUSH_TO_SAFARI, pushes) == ["Hello", "a3", "b1"]


def test_the_switch_stays_off_and_says_why_when_permission_is_denied(site, phone):
    page = phone(ana := site.api.guest(), permissions=[])
    page.get_by_role("switch", name="Notify me on this device").click()
    expect(page.get_by_text("Notifications are blocked for this site")).to_be_visible()
    expect(page.get_by_role("switch", name="Notify me on this device")).not_to_be_checked()
    assert service_of(ana) is None and page.evaluate("localStorage.subscribed") is None
    assert_sound(page)


def test_the_worker_keeps_only_an_offline_page_in_the_chosen_language(site, phone):
    page = phone(site.api.guest())
    press(page, "Português")
    expect(page.get_by_role("heading", name="Conta", exact=True)).to_be_visible()
    eventually(lambda: 'lang="pt-br"' in page.evaluate("async () => (await caches.match('/offline'))?.text() ?? ''"))
    kept = page.evaluate("async () => (await (await caches.open('offline')).keys()).map(({ url }) => url)")
    assert page.evaluate("caches.keys()") == ["offline"] and all(url.endswith("offline") for url in kept)
    site.kill()
    try:
        page.goto("/friends")
        expect(page.locator("html")).to_have_attribute("lang", "pt-br")
        expect(page.locator("body")).to_have_css("background-color", "rgb(28, 20, 16)")
        assert_sound(page)
    finally:
        site.start()
    page.locator("main a").click()
    expect(page.get_by_role("heading", name="Seu código de amigo")).to_be_visible()


def test_chromium_takes_the_manifest_and_its_offer_becomes_a_button(site, phone):
    page = phone()
    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    icons = json.loads(manifest["data"])["icons"]
    assert manifest["errors"] == [] and len({(icon["sizes"], icon["purpose"]) for icon in icons}) == 4
    apple = {"src": page.locator("[rel=apple-touch-icon]").get_attribute("href"), "sizes": "180x180"}
    for icon in [*icons, apple]:
        assert "{}x{}".format(*struct.unpack(">II", site.http.get(icon["src"]).content[16:24])) == icon["sizes"]
    page.evaluate(
        "dispatchEvent(Object.assign(new Event('beforeinstallprompt'), {prompt: async () => (self.asked = true)}))"
    )
    press(page, "Install the game")
    expect(page.get_by_role("button", name="Install the game")).to_be_hidden()
    assert page.evaluate("self.asked")


def test_an_iphone_is_told_how_to_install(visit):
    page = visit("/inbox", viewport=PHONE, user_agent=IPHONE)
    press(page, "Install the game")
    expect(page.get_by_role("dialog")).to_contain_text("Add to Home Screen")
