// This page's one client of the server, and whether the server can be reached.

import { Client, Problem } from "../sdk/index.js";
import { language, t } from "./i18n.js";

const PATIENCE_MS = 30_000;
const SIGNED_OUT = "signed-out";

/** It sends `lost` when a call cannot reach the server, and `back` when one does again. */
export const connection = Object.assign(new EventTarget(), { lost: false, socketLost: false });

/** For a screen that has a socket of its own. `connection` sends `socket` at each change. */
export function noteSocket(isUp) {
  connection.socketLost = !isUp;
  connection.dispatchEvent(new Event("socket"));
}

function note(lost) {
  if (lost === connection.lost) return;
  connection.lost = lost;
  connection.dispatchEvent(new Event(lost ? "lost" : "back"));
}
addEventListener("offline", () => note(true));
addEventListener("online", () => note(false));

async function watchedFetch(url, request) {
  try {
    const response = await fetch(url, request);
    note(false);
    return response;
  } catch (error) {
    if (error.name !== "AbortError") note(true);
    throw error;
  }
}

// All tabs share the session, or a second one would make another guest. A screen that cannot be read says so at once.
export const api = new Client({
  url: location.origin,
  storage: localStorage,
  storageKey: "session",
  diceStorage: sessionStorage,
  language,
  timeout: PATIENCE_MS,
  retryFor: 0,
  fetch: watchedFetch,
});
addEventListener("storage", ({ key }) => key === "session" && api.loadSession());

/** The server refused this device's token, and the player has not yet said how to go on. */
export const signedOut = {
  is: () => !api.session && localStorage.getItem(SIGNED_OUT) !== null,
  accept: () => localStorage.removeItem(SIGNED_OUT),
};
api.onSession((session, problem) => {
  if (session) signedOut.accept();
  else if (problem) localStorage.setItem(SIGNED_OUT, "");
});

/** For `catch`: a 404 gives undefined. */
export function unlessMissing(problem) {
  if (problem.status !== 404) throw problem;
}

/** For a move, which should outlast a restart of the server. */
export const patiently = { retryFor: PATIENCE_MS };

/** A visitor's first change makes them a guest. Someone who was signed out must choose that. */
export async function beSomeone(guest = {}) {
  if (signedOut.is()) {
    const detail = t("This device was signed out. Sign in again, or go on as a new guest.");
    throw new Problem({ status: 401, code: "unauthenticated", title: detail, detail });
  }
  return api.ensureSession(guest);
}

/** @type {typeof api.command} */
export const command = async (route, ...[call]) => {
  await beSomeone();
  return api.command(route, .../** @type {any} */ ([{ ...patiently, ...call }]));
};
