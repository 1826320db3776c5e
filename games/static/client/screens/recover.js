// Where a recovery link from support leads. Opening it changes nothing, since mail scanners open links too.

import { secret, submit } from "../account/controls.js";
import { deviceName } from "../account/devices.js";
import { leavingGuest } from "../account/sign-in.js";
import { tell } from "../dialogs.js";
import { button, card, fill, form, go, h, panel } from "../dom.js";
import { t } from "../i18n.js";
import { api } from "../server.js";
import { store } from "../store.js";

export async function recover(main) {
  main.classList.add("narrow");
  const token = new URLSearchParams(location.search).get("token") || "none";
  const title = t("Get your account back");
  const here = api.session && (await store.readMe().catch(() => null));

  async function send({ password }) {
    const body = { token, password, device_name: deviceName() };
    const answer = await leavingGuest(() => api.post("/auth/recover", { body })).catch((problem) => {
      if (!problem.body?.errors?.token) throw problem;
      fill(main, panel(title, h("p", { role: "alert" }, problem.body.errors.token)));
    });
    if (!answer) return;
    const { player } = answer;
    go("/account", { replace: true });
    const next = player.is_guest
      ? t("Register now, and you can sign in on any device.")
      : player.username && t("Your username is {username}.", player);
    await tell(t("Welcome back, {name}", player), `${t("Your other devices are signed out.")} ${next || ""}`);
  }

  fill(
    main,
    panel(
      title,
      h("p", {}, t("This link from support signs this device in to your account, and signs all others out.")),
      here && h("p.muted", {}, t("It takes the place of {name}, who is signed in here now.", here)),
    ),
    card(t("If you have registered"), form(send, secret(t("New password"), "new-password"), submit(t("Sign in")))),
    card(
      t("If you played as a guest"),
      button(t("Sign in with no password"), () => send({ password: undefined })),
    ),
  );
}
