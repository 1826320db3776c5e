// Withdraw a challenge or a rematch with a short clock when its player goes, since it could start at any moment.

import { isAtMatch } from "../dom.js";
import { giveUpSeat } from "../give-up.js";
import { amSeated, awaited, hasFreeSeat, hasShortClock } from "../seating.js";
import { store } from "../store.js";

// In the tab's storage, since a reload is going too.
const WITHDRAWN = "withdrawn-offer";

/** @type {string | undefined} The offer that this page keeps open. */
let kept;

/** A table with a free seat stays, as its player must go to another app to send the link. */
export const isShortOffer = (match) =>
  match.status === "waiting" &&
  hasShortClock(match) &&
  amSeated(match) &&
  awaited(match).length > 0 &&
  !hasFreeSeat(match);

export const wasWithdrawnHere = ({ id }) => sessionStorage.getItem(WITHDRAWN) === id;

/** Tell it of each state of a match that is shown. */
export function followOffer(match) {
  kept = isShortOffer(match) && isAtMatch(match.id) ? match.id : undefined;
  if (document.hidden) withdraw();
}

function withdraw() {
  if (!kept) return;
  sessionStorage.setItem(WITHDRAWN, kept);
  giveUpSeat(kept);
  kept = undefined;
}

store.on(["path"], () => isAtMatch(kept) || withdraw());
document.addEventListener("visibilitychange", () => document.hidden && withdraw());
addEventListener("pagehide", withdraw);
