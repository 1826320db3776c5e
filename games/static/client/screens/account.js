// The account: its parts are in ../account.

import { identities, password } from "../account/credentials.js";
import { data } from "../account/data.js";
import { devices, readDevices } from "../account/devices.js";
import { email } from "../account/email.js";
import { mergeOffers } from "../account/merging.js";
import { challenges, notifications } from "../account/preferences.js";
import { profile, signOutButton, terms } from "../account/profile.js";
import { register, signIn } from "../account/sign-in.js";
import { card, fill, h } from "../dom.js";
import { feelSwitches } from "../feel/settings.js";
import { t } from "../i18n.js";
import { showAgainForAnother } from "../redraw.js";
import { api } from "../server.js";
import { store } from "../store.js";

export async function account(main, signal) {
  const unlessSignedOut = (problem) => (api.session ? Promise.reject(problem) : null);
  const [app, me, firstDevices] = await Promise.all([
    api.get("/app"),
    store.readMe().catch(unlessSignedOut),
    api.session && readDevices().catch((problem) => (problem.code === "banned" ? "banned" : unlessSignedOut(problem))),
  ]);
  if (signal.aborted) return;
  showAgainForAnother(signal);

  const draw = (first, second, above = null) =>
    fill(main, h("h1", {}, t("Account")), above, h("div.grid.account", {}, h("div", {}, first), h("div", {}, second)));
  const feel = card(t("On this device"), feelSwitches(signal));
  if (!me) return draw(signIn(app), [register(app), feel]);
  if (firstDevices === "banned") return draw(banned(me), data());
  const preferences = [feel, notifications(app, signal), challenges(signal)];
  const above = [mergeOffers(signal), terms(app)];
  if (me.is_guest) return draw([profile(signal), register(app), signIn(app)], [preferences, data()], above);
  draw(
    [profile(signal), email(app, signal), preferences],
    [password(signal), identities(signal), devices(firstDevices, signal), data()],
    above,
  );
}

function banned(me) {
  return card(
    t("You are banned"),
    h("p", {}, t("You cannot play, but you can still read your inbox, download your data and delete your account.")),
    !me.is_guest && signOutButton(),
  );
}
