// Register, and sign in.

import { tell } from "../dialogs.js";
import { card, field, form, go, h } from "../dom.js";
import { t } from "../i18n.js";
import { showAgain } from "../redraw.js";
import { api } from "../server.js";
import { store } from "../store.js";
import { folded, secret, submit, usernameField } from "./controls.js";
import { deviceName } from "./devices.js";
import { noMail, supportLink, untilConfirmed } from "./email.js";
import { forgetGuest, keepGuest, keptGuests } from "./kept-guests.js";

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
    if (email)
      await tell(
        t("Confirm your address"),
        `${t("We have sent a link to {email}.", { email })} ${untilConfirmed(username)}`,
      );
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
        ? field(t("Email (optional). Once confirmed, it can replace a forgotten password"), {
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

/** Make a call that signs in. The guest who is signed in here is kept, so that their matches can be brought along. */
export async function leavingGuest(call) {
  if (store.me?.is_guest) await keepGuest(store.me);
  return call().catch((problem) => {
    if (api.session?.player.is_guest) forgetGuest(api.session.player);
    throw problem;
  });
}

export function signIn(app) {
  async function send({ login, password }) {
    await leavingGuest(() => api.post("/auth/login", { body: { login, password, device_name: deviceName() } }));
    goOn();
  }
  async function reset({ email }) {
    await api.post("/auth/password-reset", { body: { email } });
    unconfirmed.hidden = false;
    return t("If that address is confirmed here, a link is on its way.");
  }
  const advice = t(
    "No mail? Then the address may not be confirmed. Open the link in our first mail, and ask again. Or sign in with your username, and have that mail sent again.",
  );
  const unconfirmed = h("p.muted", { hidden: true }, advice, supportLink(app));
  return card(
    t("Sign in"),
    api.session && h("p.muted", {}, t("Already have an account? You can bring along what you have played as a guest.")),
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
      unconfirmed,
    ),
  );
}
