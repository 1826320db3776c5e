// Web Push for this device: subscribe, tell the server, and undo both. worker.js shows what comes.

import { Problem } from "../sdk/index.js";
import { t } from "./i18n.js";
import { registerWorker } from "./install.js";
import { api } from "./server.js";
import { store } from "./store.js";

// The player has switched it on. A browser's permission outlasts that, and a sign-out.
const WANTED = "push";
const isWanted = () => localStorage.getItem(WANTED) !== null;
const isPossible = "serviceWorker" in navigator && "PushManager" in window && "Notification" in window;

export const push = {
  isPossible,
  isOn: () => isPossible && isWanted() && Notification.permission === "granted",
  isDenied: () => Notification.permission === "denied",

  /** Call it straight from a tap, or the browser will not ask. */
  async set(on) {
    const isAllowed = on && (await Notification.requestPermission()) === "granted";
    await inTurn(isAllowed ? switchOn : switchOff);
  },
};

export function startPush() {
  if (!isPossible) return;
  let renewedFor;
  /** Once for each start and sign-in, since a browser may replace a subscription. After a failure, at the next chance. */
  async function renew() {
    if (!isWanted()) return;
    if (!api.session || Notification.permission !== "granted") return switchOff();
    const { token } = api.session;
    if (renewedFor !== token) await switchOn();
    renewedFor = token;
  }
  const check = () => inTurn(renew).catch(() => null);
  store.on(["session", "refresh"], check);
  check();
}

let working = Promise.resolve();

function inTurn(work) {
  const done = working.then(work).finally(() => store.changed("push"));
  working = done.catch(() => {});
  return done;
}

async function switchOn() {
  const { web_push_key } = await api.get("/app");
  if (!web_push_key) return switchOff();
  const subscription = await subscribe(web_push_key).catch(() => {
    const detail = t("This browser could not reach its notification service. Try again later.");
    throw new Problem({ status: 0, code: "unavailable", title: detail, detail });
  });
  const { endpoint, keys } = subscription.toJSON();
  await api.put("/me/push", {
    body: { service: "web", token: endpoint, keys: { p256dh: keys.p256dh, auth: keys.auth } },
  });
  localStorage.setItem(WANTED, "");
}

async function subscribe(key) {
  const { pushManager } = await registerWorker();
  const options = { userVisibleOnly: true, applicationServerKey: key };
  return pushManager.subscribe(options).catch(async (error) => {
    // There is one already, for another key: the server has a new database.
    if (error.name !== "InvalidStateError") throw error;
    await (await pushManager.getSubscription())?.unsubscribe();
    return pushManager.subscribe(options);
  });
}

/** Signing out has ended it at the server. What is on show goes too, as someone else may use the device next. */
async function switchOff() {
  if (api.session && isWanted()) await api.delete("/me/push");
  localStorage.removeItem(WANTED);
  const registration = await navigator.serviceWorker.getRegistration();
  if (!registration) return;
  await (await registration.pushManager.getSubscription())?.unsubscribe();
  for (const shown of await registration.getNotifications()) shown.close();
}
