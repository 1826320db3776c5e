// Look for a quick match, but only while the player is looking at its page: it may start, and be rated, at any moment.

import { go, isAtMatch, showProblem } from "./dom.js";
import { giveUpSeat } from "./give-up.js";
import { amSeated } from "./seating.js";
import { api, command } from "./server.js";
import { store } from "./store.js";

const ASK_AGAIN_MS = 10_000;
const SHORT_ABSENCE_MS = 60_000;
// In the tab's storage, since a reload is an absence too.
const PAUSED = "paused-search";

/** @type {{id: string, players: number, timer: number} | null} The seat that this page keeps. */
let search = null;
/** @type {Promise<unknown>} */
let leaving = Promise.resolve();

/** With `replace`, the search takes the place of the page that is shown. */
export async function findOpponent(players, { replace = false } = {}) {
  const from = location.pathname;
  await leaving;
  const { match } = await command("/quick-match", { body: { players } });
  if (location.pathname !== from && match.status === "waiting") return giveUp(match.id);
  go(`/matches/${match.id}`, { replace });
  follow(match);
}

/**
 * Tell the search of each state of a quick match that is shown. A seat that was lost is not asked for again, since the
 * player may have left on another device, unless this page gave it up a moment ago.
 */
export function follow(match) {
  const [{ id }, players] = [match, match.seats.length];
  if (!isAtMatch(id)) return;
  if (match.status === "waiting" && amSeated(match)) {
    if (search?.id !== id) {
      forget();
      search = { id, players, timer: setInterval(askAgain, ASK_AGAIN_MS) };
    }
    if (document.hidden) pause();
    return;
  }
  forget();
  if (document.hidden) return;
  const paused = takePaused();
  if (paused?.id === id && !amSeated(match)) findOpponent(paused.players, { replace: true }).catch(showProblem);
}

/** Silence frees the seat. The next ask is this one's retry. */
async function askAgain() {
  const asked = search;
  if (!asked) return;
  takePaused();
  try {
    // Asking with no seat would join the queue anew, and the socket may not have told us yet.
    const now = await api.get("/matches/{id}", { path: { id: asked.id } });
    if (search === asked) follow(now);
    if (search !== asked) return;
    const { match } = await api.command("/quick-match", { body: { players: asked.players } });
    if (match.id !== search?.id && match.status === "waiting") giveUp(match.id);
  } catch (problem) {
    if (problem.code !== "unreachable") showProblem(problem);
  }
}

function forget() {
  clearInterval(search?.timer);
  search = null;
}

/** If the call is lost, the server frees the seat after 30 s of silence. */
function giveUp(id) {
  leaving = giveUpSeat(id);
}

function stop() {
  if (search) giveUp(search.id);
  forget();
}

function pause() {
  if (search) sessionStorage.setItem(PAUSED, JSON.stringify({ ...search, at: Date.now() }));
  stop();
}

const readPaused = () => JSON.parse(sessionStorage.getItem(PAUSED) ?? "null");

function takePaused() {
  const paused = readPaused();
  sessionStorage.removeItem(PAUSED);
  return paused && Date.now() - paused.at < SHORT_ABSENCE_MS ? paused : null;
}

async function resume() {
  await leaving;
  const id = readPaused()?.id;
  if (id) await api.get("/matches/{id}", { path: { id } }).then(follow, () => null);
}

store.on(["path"], () => {
  if (search && !isAtMatch(search.id)) stop();
  if (!isAtMatch(readPaused()?.id)) takePaused();
});
document.addEventListener("visibilitychange", () => (document.hidden ? pause() : resume()));
addEventListener("pagehide", pause);
