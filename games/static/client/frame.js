// What is around every screen: the header, the tab bar, the messages that concern all screens, and the footer.

import { keptGuests } from "./account/kept-guests.js";
import { avatar } from "./avatars.js";
import { button, h, icon } from "./dom.js";
import { game, language, languages, moment, nameOfLanguage, shareLanguage, t } from "./i18n.js";
import { installButton } from "./install.js";
import { redraw, showAgain } from "./redraw.js";
import { api, connection, signedOut } from "./server.js";
import { store } from "./store.js";

const TIME_TO_READ_MS = 5000;

export function startFrame() {
  store.on(["path", "session", "me", "unread"], drawHeader);
  store.on(["path"], drawTabs);
  store.on(["path", "session", "me", "app", "ban", "minute"], drawMessages);
  store.on(["app", "install"], drawFooter);
  for (const change of ["lost", "back", "socket"]) connection.addEventListener(change, drawConnection);
  drawFooter();
}

const drawIn = (selector, ...children) => redraw(document.querySelector(selector), children);

/** Signing in, registering or merging leads back to the screen that the player came from. */
function accountPath() {
  const { pathname, search } = location;
  if (pathname.startsWith("/account")) return `/account${search}`;
  return pathname === "/" ? "/account" : `/account?${new URLSearchParams({ next: pathname + search })}`;
}

const isAt = (path) => location.pathname.split("/")[1] === path.slice(1) && "page";

function drawHeader() {
  const player = api.session?.player;
  const count = store.unread > 0 && h("b.count", {}, store.unread > 99 ? "99+" : store.unread);
  const inbox = [icon("inbox"), h("span.unseen", {}, t("Inbox")), " ", count];
  const me = player ? [avatar(player), h("bdi", {}, player.name)] : t("Sign in");
  drawIn(
    "header",
    h("a.brand", { href: "/" }, h("img", { src: "/static/accounts/icon.svg", alt: "" }), h("span", {}, game)),
    h(
      "nav.mine",
      { "aria-label": t("Mine") },
      player && h("a.bell", { href: "/inbox", "aria-current": isAt("/inbox") }, inbox),
      h("a", { href: accountPath(), "aria-current": isAt("/account") }, me),
    ),
  );
}

function drawTabs() {
  const tab = (name, label, href) => h("a", { href, "aria-current": isAt(href) }, icon(name), label);
  drawIn(
    ".tab-bar",
    tab("play", t("Play"), "/"),
    tab("daily", t("Daily"), "/daily"),
    tab("friends", t("Friends"), "/friends"),
    tab("history", t("History"), "/history"),
    tab("leaderboards", t("Ranks"), "/leaderboards"),
  );
}

function drawMessages() {
  function asGuest() {
    signedOut.accept();
    showAgain();
  }
  const notice = store.app?.notice;
  drawIn(
    "#messages",
    notice && !(api.now() >= Date.parse(notice.until)) && h("p.message", {}, notice.text),
    store.ban && banMessage(store.ban),
    keptGuests().length > 0 && toAccount(t("What you played as a guest is not in this account yet.")),
    signedOut.is() &&
      h(
        "div.message",
        {},
        h("p", {}, t("This device was signed out. Sign in again, or go on as a new guest.")),
        h("p", {}, t("Your unfinished matches go on, and you can lose one if its clock runs out.")),
        h(
          "p.actions",
          {},
          h("a.button.primary", { href: accountPath() }, t("Sign in")),
          button(t("Go on as a new guest"), asGuest),
        ),
      ),
  );
}

/** A message whose answer is on the account screen. */
function toAccount(text) {
  const link = h("a.button", { href: accountPath() }, t("Go to my account"));
  return location.pathname !== "/account" && h("div.message", {}, h("p", {}, text), link);
}

function banMessage({ reason = "", until = null }) {
  const words = until
    ? t("This account is banned until {time}.", { time: moment(until) })
    : t("This account is banned.");
  const text = reason ? `${words} ${t("Reason: {reason}", { reason })}` : words;
  return toAccount(text) || h("p.message", {}, text);
}

/** An outage has this one banner. While a failed call says the same, the style sheet hides it. */
function drawConnection() {
  const words = connection.socketLost ? t("Connection lost. Trying again…") : t("No connection to the server.");
  drawIn("#connection", (connection.lost || connection.socketLost) && h("p", {}, words));
  // The next call may get through at once, and the player must still learn that theirs did not.
  const failure = document.querySelector("#problem .unreachable");
  if (failure && !connection.lost) setTimeout(() => failure.remove(), TIME_TO_READ_MS);
}

function drawFooter() {
  const names = {
    privacy: t("Privacy"),
    terms: t("Terms"),
    support: t("Support"),
    ios: "App Store",
    android: "Google Play",
  };
  const links = Object.entries(store.app?.links ?? {}).filter(([name]) => name in names);
  drawIn(
    "footer",
    links.map(([name, href]) => h("a", { href }, names[name])),
    h("a", { href: "/api/docs" }, t("API reference")),
    installButton(),
    languages.filter((other) => other !== language).map(languageButton),
  );
}

function languageButton(other) {
  return Object.assign(
    button(nameOfLanguage(other), () => switchLanguage(other)),
    { lang: other },
  );
}

async function switchLanguage(other) {
  localStorage.setItem("language", other);
  shareLanguage();
  // The account's language is that of its mail and pushes. The page can switch without it.
  if (api.session) await api.patch("/me", { body: { language: other } }).catch(() => null);
  location.reload();
}
