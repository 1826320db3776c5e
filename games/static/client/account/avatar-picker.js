// Choose my picture.

import { AVATARS, avatarOf, picture } from "../avatars.js";
import { h, showProblem } from "../dom.js";
import { t } from "../i18n.js";
import { store } from "../store.js";
import { followMe, save } from "./controls.js";

export function avatarPicker(signal) {
  let saving = 0;
  const choices = Object.entries(AVATARS).map(([value, label]) =>
    h("label", {}, h("input", { type: "radio", name: "avatar", value, "aria-label": label }), picture(value)),
  );
  const element = h("fieldset.avatars", { onchange }, h("legend", {}, t("Your picture")), choices);
  function show(me) {
    if (!saving) element.querySelector(`[value="${avatarOf(me)}"]`).checked = true;
  }
  async function onchange({ target }) {
    saving++;
    await save({ avatar: target.value }).catch(showProblem);
    saving--;
    if (store.me) show(store.me);
  }
  followMe(show, signal);
  return element;
}
