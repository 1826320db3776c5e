// My address: whether it is confirmed, and changing it.

import { confirmed } from "../dialogs.js";
import { card, field, form, h } from "../dom.js";
import { t } from "../i18n.js";
import { redraw } from "../redraw.js";
import { store } from "../store.js";
import { folded, followMe, save, secret, submit } from "./controls.js";

export const supportLink = ({ links }) =>
  links.support && [" ", h("a.roomy", { href: links.support, target: "_blank" }, t("Contact support"))];

/** In place of a form that would ask for a mail. */
export const noMail = (app) =>
  h(
    "p.muted",
    {},
    t("This site sends no mail, so a forgotten password cannot be replaced by a link."),
    supportLink(app),
  );

export const untilConfirmed = (username) =>
  t(
    "Until you confirm your address, only your username, {username}, signs you in, and a forgotten password cannot be replaced.",
    { username },
  );

export function email(app, signal) {
  async function sendAgain() {
    // The address may have been confirmed or changed since this screen was drawn.
    await save((me) => (isPending(me) ? { email: me.email } : {}));
    if (isPending(store.me)) return t("Sent. The link works for three days.");
  }
  async function change({ email = "", password }) {
    const loss = t("Without one, a forgotten password cannot be replaced.");
    if (!email && store.me.email && !(await confirmed(t("Remove your address?"), loss, t("Remove")))) return;
    await save({ email, password });
    changing.reset();
    return app.mail && isPending(store.me) ? t("Saved. Confirm your address by the link in our mail.") : t("Saved.");
  }
  const state = h("div");
  const again = form(sendAgain, submit(t("Send again"), ""));
  const password = secret(t("Password, to change the email"), "current-password");
  const changing = form(
    change,
    field(t("New address, or nothing to remove it"), { name: "email", type: "email", autocomplete: "email" }),
    password,
    submit(t("Save the address")),
  );
  const editing = folded(t("Add or change the address"), changing);
  followMe((me) => {
    redraw(state, describe(app, me));
    again.hidden = !(app.mail && isPending(me));
    // With no mail, an address that is there can still be removed.
    editing.hidden = !(app.mail || me.email);
    password.hidden = password.querySelector("input").disabled = !me.has_password;
  }, signal);
  return card(t("Email"), state, !app.mail && noMail(app), again, editing);
}

const isPending = (me) => me.email !== null && !me.email_confirmed;

function describe({ mail }, me) {
  const line = (address, style, label) => h("p", {}, h("bdi", {}, address), " ", h(`small.tag${style}`, {}, label));
  if (!me.email)
    return mail && h("p.muted", {}, t("You have no address here, so a forgotten password cannot be replaced."));
  return [
    me.confirmed_email && line(me.confirmed_email, ".good", t("Confirmed")),
    isPending(me) && [
      line(me.email, "", t("Not confirmed yet")),
      mail &&
        h(
          "p.muted",
          {},
          t("Open the link in our mail to confirm it."),
          me.confirmed_email && ` ${t("Until then, the confirmed address signs you in and gets resets.")}`,
        ),
    ],
  ];
}
