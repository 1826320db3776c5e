// Download or delete all that is held about me.

import { formDialog } from "../dialogs.js";
import { button, card, h } from "../dom.js";
import { t } from "../i18n.js";
import { api } from "../server.js";
import { store } from "../store.js";
import { haveLeft, secret, submit } from "./controls.js";

export function data() {
  return card(
    t("Your data"),
    h(
      "div.actions.wide",
      {},
      button(t("Download my data"), download),
      button(t("Delete my account"), erase, ".danger"),
    ),
  );
}

async function download() {
  const file = new Blob([JSON.stringify(await api.get("/me/export"), null, 2)], { type: "application/json" });
  h("a", { href: URL.createObjectURL(file), download: "shut-the-box.json" }).click();
}

function erase() {
  async function send({ password }) {
    await api.post("/me/delete", { body: { password } });
    haveLeft();
  }
  const loss = t(
    "Your unfinished matches are resigned, and your name, address, friends and devices are erased. This cannot be undone.",
  );
  return formDialog(
    t("Delete your account for good?"),
    send,
    submit(t("Delete for good"), ".danger"),
    h("p", {}, loss),
    store.me.has_password && secret(t("Password, to delete the account"), "current-password"),
  );
}
