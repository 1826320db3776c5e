// What is around every screen: the header, the messages that concern all screens, and the footer.

import { keptGuests } from "./account/kept-guests.js";
import { button, h } from "./dom.js";
import { game, language, languages, moment, nameOfLanguage, shareLanguage, t } from "./i18n.js";
import { installButton } from "./install.js";
import { redraw, showAgain } from "./redraw.js";
import { api, connection, signedOut } from "./server.js";
import { store } from "./store.js";

export function startFrame() {
  store.on(["path", "session", "me", "unread"], drawHeader);
  store.on(["path", "me", "app", "ban"], drawMessages);
  store.on(["app", "install"], drawFooter);
  for (const change of ["lost", "back"]) connection.addEventListener(change, drawConnection);
  drawFooter();
}

const drawIn = (selector, ...children) => redraw(document.querySelector(selector), children);

/** Signing in, registering or merging leads back to the screen that the player came from. */
function accountPath() {
  const { pathname, search } = location;
  if (pathname.startsWith("/account")) return `/account${search}`;
  return pathname === "/" ? "/account" : `/account?${new URLSearchParams({ next: pathname + search })}`;
}

function drawHeader() {
  const link = (href, ...text) =>
    h("a", { href, "aria-current": location.pathname === href.split("?")[0] && "page" }, text);
  const count = store.unread > 0 && h("b.count", {}, store.unread > 99 ? "99+" : store.unread);
  drawIn(
    "header",
    h("a.brand", { href: "/" }, h("img", { src: "/static/accounts/icon.svg", alt: "" }), h("span", {}, game)),
    h(
      "nav.sections",
      { "aria-label": t("Sections") },
      link("/daily", t("Daily")),
      link("/friends", t("Friends")),
      link("/history", t("History")),
      link("/leaderboards", t("Leaderboards")),
    ),
    h(
      "nav.mine",
      { "aria-label": t("Mine") },
      api.session && link("/inbox", t("Inbox"), " ", count),
      link(accountPath(), h("bdi", {}, api.session ? api.session.player.name : t("Sign in"))),
    ),
  );
}

function drawMessages() {
  function asGuest() {
    signedOut.accept();
    showAgain();
  }
  drawIn(
    "#messages",
    store.app?.notice && h("p.message", {}, store.app.notice.text),
    store.ban && banMessage(store.ban),
    keptGuests().length > 0 && toAccount(t("Your matches as a guest are not in this account yet.")),
    signedOut.is() &&
      h(
        "div.message",
        {},
        h("p", {}, t("This device was signed out. Sign in again, or go on as a new guest.")),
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

function drawConnection() {
  drawIn("#connection", connection.lost && h("p", {}, t("No connection to the server.")));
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
