// Where a recovery link from support leads. Opening it changes nothing, since mail scanners open links too.

import { submit } from "../account/controls.js";
import { deviceName } from "../account/devices.js";
import { leavingGuest } from "../account/sign-in.js";
import { tell } from "../dialogs.js";
import { field, fill, form, go, h, panel } from "../dom.js";
import { t } from "../i18n.js";
import { api } from "../server.js";
import { store } from "../store.js";

export async function recover(main) {
  main.classList.add("narrow");
  const token = new URLSearchParams(location.search).get("token") || "none";
  const here = api.session && (await store.readMe().catch(() => null));

  async function send({ password }) {
    const body = { token, password, device_name: deviceName() };
    const { player } = await leavingGuest(() => api.post("/auth/recover", { body }));
    go("/account", { replace: true });
    const next = player.is_guest
      ? t("Register now, and you can sign in on any device.")
      : player.username && t("Your username is {username}.", player);
    await tell(t("Welcome back, {name}", player), `${t("Your other devices are signed out.")} ${next || ""}`);
  }

  fill(
    main,
    panel(
      t("Get your account back"),
      h("p", {}, t("This link from support signs this device in to your account, and signs all others out.")),
      here && h("p.muted", {}, t("It takes the place of {name}, who is signed in here now.", here)),
      form(
        send,
        field(t("New password. Leave it empty if you played as a guest"), {
          name: "password",
          type: "password",
          autocomplete: "new-password",
        }),
        submit(t("Sign in")),
      ),
    ),
  );
}
