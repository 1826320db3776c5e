// Whether this device gets pushes, what is pushed, and who may challenge me.

import { card, h, setText } from "../dom.js";
import { t } from "../i18n.js";
import { installButton, needsInstalling } from "../install.js";
import { push } from "../push.js";
import { store } from "../store.js";
import { folded, save, toggle } from "./controls.js";

export function notifications(app, signal) {
  /** @type {[string, string[]][]} */
  const kinds = [
    [t("Your turn"), ["your_turn"]],
    [t("A match starts"), ["match_started"]],
    [t("Your time is running out"), ["clock_low"]],
    [t("A match ends"), ["match_finished", "match_cancelled"]],
    [t("Challenges and rematches"), ["challenge", "challenge_declined"]],
    [t("Friend requests"), ["friend_request", "friend_accepted"]],
    [t("A tournament ends"), ["contest_ended"]],
    [t("Messages from the staff"), ["staff_message", "report_closed", "renamed", "account_recovered"]],
  ];
  const switches = kinds.map(([label, types]) => {
    const others = ({ muted }) => muted.filter((type) => !types.includes(type));
    const isOn = () => types.some((type) => !store.me?.muted.some((muted) => muted === type));
    return toggle(label, isOn, (on) => save((me) => ({ muted: [...others(me), ...(on ? [] : types)] })), "me", signal);
  });
  return card(
    t("Notifications"),
    app.web_push_key ? thisDevice(signal) : h("p.muted", {}, t("This server sends no notifications to browsers.")),
    folded(t("What is sent, to all your devices"), switches),
  );
}

function thisDevice(signal) {
  const element = toggle(t("Notify me on this device"), push.isOn, push.set, "push", signal);
  element.control.disabled = !push.isPossible;
  const why = h("p.muted", { role: "status" }, obstacle());
  store.on(["push"], () => setText(why, obstacle() ?? ""), signal);
  return [element, why, h("div", {}, needsInstalling && installButton())];
}

function obstacle() {
  if (!push.isPossible) {
    return needsInstalling
      ? t("On an iPhone or iPad, notifications work once the game is on the Home Screen.")
      : t("This browser cannot show notifications from this site.");
  }
  if (push.isDenied())
    return t("Notifications are blocked for this site. Allow them in the browser's settings, then switch this on.");
}

export function challenges(signal) {
  const isOn = () => store.me?.challenges_from === "friends";
  const set = (on) => save({ challenges_from: on ? "friends" : "anyone" });
  return card(t("Challenges"), toggle(t("Only friends may challenge me"), isOn, set, "me", signal));
}
