// My name and username, the operator's terms, and signing out.

import { confirmed } from "../dialogs.js";
import { button, card, field, form, h, setText } from "../dom.js";
import { t } from "../i18n.js";
import { showAgain } from "../redraw.js";
import { amPlaying } from "../seating.js";
import { api } from "../server.js";
import { store } from "../store.js";
import { avatarPicker } from "./avatar-picker.js";
import { askingCard, followMe, haveLeft, save, submit, usernameField } from "./controls.js";
import { untilConfirmed } from "./email.js";
import { termsLink } from "./sign-in.js";

export function profile(signal) {
  const { id, is_guest } = store.me;
  async function rename({ name }) {
    await save({ name });
    input.value = store.me.name;
    return t("Saved.");
  }
  const name = field(t("Name"), { name: "name", required: true, autocomplete: "nickname" });
  const input = name.querySelector("input");
  const handle = h("p.muted");
  const claim = form(
    ({ username }) => save({ username }),
    h("p", {}, t("With a username, friends can search for you. It cannot be changed later.")),
    usernameField(t("Choose a username")),
    submit(t("Take this username"), ""),
  );
  followMe((me) => {
    // What is being typed stays.
    if (input.value === input.defaultValue) input.value = me.name;
    input.defaultValue = me.name;
    setText(handle, me.username ? `@${me.username}` : "");
    claim.hidden = me.is_guest || me.username !== null;
  }, signal);
  return card(
    is_guest ? t("You are a guest") : t("Your profile"),
    handle,
    form(rename, h("div.search", {}, name, submit(t("Save")))),
    avatarPicker(signal),
    !is_guest && claim,
    h(
      "div.actions.wide",
      {},
      h("a.button", { href: `/players/${id}` }, t("See my profile")),
      !is_guest && signOutButton(),
    ),
  );
}

export function signOutButton() {
  return button(t("Sign out"), async () => {
    const warning = whatSigningOutRisks();
    if (warning && !(await confirmed(t("Sign out?"), warning, t("Sign out")))) return;
    await api.post("/auth/logout");
    haveLeft();
  });
}

function whatSigningOutRisks() {
  const { has_password, username, email, confirmed_email } = store.me;
  const canReturn = has_password && (username || confirmed_email);
  const risks = [
    !canReturn && t("To sign in on this site again, you need a password, and a username or a confirmed address."),
    canReturn && email && !confirmed_email && untilConfirmed(username),
    [...store.matches.values()].some((match) => match.clock_seconds && amPlaying(match)) &&
      t("Your unfinished matches go on, and you can lose one if its clock runs out."),
  ];
  return risks.filter(Boolean).join(" ");
}

/** For a member who has not accepted the present terms. */
export function terms(app) {
  if (store.me.is_guest || !app.terms_version || store.me.accepted_terms === app.terms_version) return null;
  async function accept() {
    await save({ accepted_terms: app.terms_version });
    showAgain();
  }
  return askingCard(
    t("Terms"),
    h("p", {}, t("You have not accepted the present terms yet.")),
    h("div.actions", {}, button(t("I accept the terms"), accept, ".primary"), termsLink(app)),
  );
}
