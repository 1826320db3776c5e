// The devices that are signed in to the account.

import { confirmed } from "../dialogs.js";
import { button, card, h } from "../dom.js";
import { everyRow } from "../every-row.js";
import { fromNow, t } from "../i18n.js";
import { redraw } from "../redraw.js";
import { api, unlessMissing } from "../server.js";
import { store } from "../store.js";

// In order: most browsers also name those that they descend from.
const BROWSERS = {
  Edge: /Edg/,
  Opera: /OPR/,
  Samsung: /SamsungB/,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrome|CriOS/,
  Safari: /Safari/,
};
const SYSTEMS = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  Windows: /Windows/,
  ChromeOS: /CrOS/,
  Mac: /Mac/,
  Linux: /Linux/,
};

/** Such as "Chrome, Android". */
export function deviceName() {
  const found = (names) => Object.keys(names).find((name) => names[name].test(navigator.userAgent));
  return [found(BROWSERS) ?? "Web", found(SYSTEMS)].filter(Boolean).join(", ");
}

export const readDevices = () => everyRow("/me/devices");

export function devices(first, signal) {
  const list = h("ul.people");
  const read = async () => draw(await readDevices());
  function draw(all) {
    const thisOneFirst = [...all].sort((one, other) => other.current - one.current);
    redraw(list, thisOneFirst.map(row));
  }
  function row({ id, name: given, current, last_seen, push_service }) {
    const name = given || t("Unnamed device");
    async function signOut() {
      const effect = t("It stops getting notifications, and must sign in again to play.");
      if (!(await confirmed(t("Sign {name} out?", { name }), effect, t("Sign it out")))) return;
      // It may have signed itself out meanwhile.
      await api.delete("/me/devices/{id}", { path: { id } }).catch(unlessMissing);
      await read();
    }
    const age = Date.parse(last_seen) - api.now();
    const seen = t("Seen {when}", { when: age > -60_000 ? t("just now") : fromNow(age) });
    const about = [current ? t("This device") : seen, push_service && t("gets notifications")];
    return h(
      "li",
      { "data-row": id },
      h("div.who", {}, h("bdi", {}, name), h("small", {}, about.filter(Boolean).join(" · "))),
      !current && button(t("Sign it out"), signOut),
    );
  }
  draw(first);
  store.on(["refresh", "push", "me"], () => read().catch(() => null), signal);
  return card(t("Devices"), list);
}
