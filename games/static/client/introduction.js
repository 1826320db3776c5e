// Ask a guest for a name, once, before others first see them.

import { formDialog } from "./dialogs.js";
import { field, h } from "./dom.js";
import { t } from "./i18n.js";
import { keptSet } from "./kept-set.js";
import { api, beSomeone, signedOut } from "./server.js";
import { store } from "./store.js";

const asked = keptSet("asked-for-a-name");
// The server makes up a name such as "Guest 5724".
const isUnnamed = ({ id, name, is_guest }) => is_guest && / \d{4}$/.test(name) && !asked.has(id);

/** Resolves to true, unless the player thought better of going on. */
export async function haveName() {
  if (api.session ? !isUnnamed(api.session.player) : signedOut.is()) return true;
  async function send({ name = "" }, close) {
    const body = name.trim() ? { name } : {};
    if (!api.session) await beSomeone(body);
    else if (body.name) await store.setMe(await api.patch("/me", { body }));
    asked.add(api.session.player.id);
    close(true);
  }
  const input = field(t("Your name (optional)"), { name: "name", maxlength: 40, autocomplete: "nickname" });
  return formDialog(t("What should the others call you?"), send, h("button.primary", {}, t("Go on")), input);
}
