// Withdraw a challenge or a rematch with a short clock when its player goes, since it could start at any moment.

import { go, isAtMatch } from "../dom.js";
import { giveUpSeat } from "../give-up.js";
import { amSeated, awaited, hasFreeSeat, hasShortClock } from "../seating.js";
import { api, connection } from "../server.js";
import { store } from "../store.js";

// In the tab's storage, since a reload is going too.
const WITHDRAWN = "withdrawn-offer";
// In the browser's, until the server has answered, so that it is sent again after a loss of signal.
const UNSENT = "unsent-withdrawal";

/** @type {{id: string, version: number} | undefined} The offer that this page keeps open. */
let kept;

/** A table with a free seat stays, as its player must go to another app to send the link. */
export const isShortOffer = (match) =>
  match.status === "waiting" &&
  hasShortClock(match) &&
  amSeated(match) &&
  awaited(match).length > 0 &&
  !hasFreeSeat(match);

export const wasWithdrawnHere = ({ id }) => sessionStorage.getItem(WITHDRAWN) === id;

/** Show the match that a command has just given me a seat in. `signal` is that of the screen which sent it. */
export function enterMatch(match, signal, { replace = false } = {}) {
  if (!signal.aborted) go(`/matches/${match.id}`, { replace });
  followOffer(match);
}

/** Tell it of each state of a match that is shown. */
export function followOffer(match) {
  if (kept?.id === match.id) kept = undefined;
  if (!isShortOffer(match)) return;
  if (document.hidden || !isAtMatch(match.id)) withdraw(match);
  else kept = match;
}

async function withdraw({ id, version }) {
  if (kept?.id === id) kept = undefined;
  const unsent = JSON.stringify({ id, version });
  sessionStorage.setItem(WITHDRAWN, id);
  localStorage.setItem(UNSENT, unsent);
  // Without a key, a repeat would decline the seat that the first has left held.
  const response = await giveUpSeat(id, `leave ${id} ${version}`);
  const isAnswered = response && response.status < 429;
  if (isAnswered && localStorage.getItem(UNSENT) === unsent) localStorage.removeItem(UNSENT);
}

function sendAgain() {
  const unsent = localStorage.getItem(UNSENT);
  if (unsent && api.session) withdraw(JSON.parse(unsent));
}

const withdrawKept = () => kept && withdraw(kept);
store.on(["path"], () => isAtMatch(kept?.id) || withdrawKept());
store.on(["refresh", "minute"], sendAgain);
connection.addEventListener("back", sendAgain);
document.addEventListener("visibilitychange", () => document.hidden && withdrawKept());
addEventListener("pagehide", withdrawKept);
