// Register, and sign in.

import { card, field, form, go, h } from "../dom.js";
import { t } from "../i18n.js";
import { showAgain } from "../redraw.js";
import { api } from "../server.js";
import { store } from "../store.js";
import { folded, secret, submit, usernameField } from "./controls.js";
import { deviceName } from "./devices.js";
import { noMail } from "./email.js";
import { keepGuest, keptGuests } from "./kept-guests.js";

/** To the screen that sent the player here by `?next=`. While a guest's matches are on offer, the screen stays. */
export function goOn() {
  if (keptGuests().length) return showAgain();
  const next = new URLSearchParams(location.search).get("next") ?? "";
  const isOwnPath = /^\/(?!\/)(?:[\w?=&%-]|\/)*$/.test(next);
  go(isOwnPath ? next : "/", { replace: true });
}

export function register(app) {
  async function send({ username, password, email }) {
    await api.post("/auth/register", { body: { username, password, email, device_name: deviceName() } });
    // If this is lost, the account screen asks again.
    if (app.terms_version) await api.patch("/me", { body: { accepted_terms: app.terms_version } }).catch(() => null);
    goOn();
  }
  return card(
    t("Make an account"),
    h(
      "p.muted",
      {},
      api.session
        ? t("You keep your matches, and can sign in on other devices.")
        : t("Or just play: you need no account for that."),
    ),
    form(
      send,
      usernameField(t("Username")),
      secret(t("Choose a password"), "new-password"),
      app.mail
        ? field(t("Email (optional, for a forgotten password)"), {
            name: "email",
            type: "email",
            autocomplete: "email",
          })
        : noMail(app),
      (app.terms_version || app.links.terms) && [
        h("label.tick", {}, h("input", { type: "checkbox", required: true }), t("I accept the terms")),
        h("p", {}, termsLink(app)),
      ],
      submit(t("Register")),
    ),
  );
}

/** It opens beside the form, which keeps what was typed. */
export const termsLink = ({ links }) =>
  links.terms && h("a.roomy", { href: links.terms, target: "_blank" }, t("Read the terms"));

export function signIn(app) {
  async function send({ login, password }) {
    // Before the call, whose answer replaces the guest's token.
    if (store.me?.is_guest) keepGuest(api.session.token, store.me);
    await api.post("/auth/login", { body: { login, password, device_name: deviceName() } });
    goOn();
  }
  async function reset({ email }) {
    await api.post("/auth/password-reset", { body: { email } });
    return t("If that address is confirmed here, a link is on its way.");
  }
  return card(
    t("Sign in"),
    api.session && h("p.muted", {}, t("Already have an account? You can bring this guest's matches along.")),
    form(
      send,
      usernameField(t("Username or email"), "login"),
      secret(t("Password"), "current-password"),
      submit(t("Sign in")),
    ),
    folded(
      t("Forgot your password?"),
      app.mail
        ? form(reset, field(t("Email"), { name: "email", type: "email", required: true }), submit(t("Send a link"), ""))
        : noMail(app),
    ),
  );
}
