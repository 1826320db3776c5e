// What the account's forms and switches share.

import { attempt, field, go, h } from "../dom.js";
import { api, signedOut } from "../server.js";
import { store } from "../store.js";

export const secret = (label, autocomplete, name = "password") =>
  field(label, { name, type: "password", autocomplete, required: true });
export const usernameField = (label, name = "username") =>
  field(label, { name, autocomplete: "username", autocapitalize: "none", required: true });
export const submit = (label, style = ".primary") => h(`button${style}`, {}, label);
/** A card that stands out, because it waits for an answer. */
export const askingCard = (title, ...children) => h("section.card.asking", {}, h("h2", {}, title), children);
export const folded = (summary, ...children) => h("details", {}, h("summary", {}, summary), children);

/** Call `draw(me)` now, and at each change to the account, on whichever device it was made. */
export function followMe(draw, signal) {
  const drawIfAny = () => store.me && draw(store.me);
  store.on(["me"], drawIfAny, signal);
  drawIfAny();
}

/** After signing out or deleting. The socket may have been refused first, which looks like a sign-out from elsewhere. */
export function haveLeft() {
  signedOut.accept();
  go("/");
}

let saving = Promise.resolve();

/** Change the account. Changes take turns, and `changes` may be a function of the account as it then is. */
export function save(changes) {
  const saved = saving.then(async () => {
    const body = typeof changes === "function" ? changes(await store.readMe()) : changes;
    await store.setMe(await api.patch("/me", { body }));
  });
  saving = saved.catch(() => {});
  return saved;
}

/** A switch that saves itself. After `set(wanted)`, and at each change to `topic`, it shows what `isOn()` says. */
export function toggle(label, isOn, set, topic, signal) {
  let isSetting = false;
  const input = h("input", { type: "checkbox", role: "switch" });
  function refresh() {
    if (!isSetting) input.checked = isOn();
  }
  async function change() {
    isSetting = true;
    try {
      // It may be switched back while the first change is on its way.
      for (let asked; asked !== input.checked; ) await set((asked = input.checked));
    } finally {
      isSetting = false;
      refresh();
    }
  }
  input.addEventListener("change", attempt(change));
  store.on([topic], refresh, signal);
  refresh();
  return h("label.toggle", {}, h("span", {}, label), input);
}
