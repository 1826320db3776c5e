// Wherever the player is, tell them of a match of theirs whose clock is running.

import { button, fill, h, isAtMatch } from "./dom.js";
import { t } from "./i18n.js";
import { keptSet } from "./kept-set.js";
import { amPlaying, describeClock, hasShortClock } from "./seating.js";
import { store } from "./store.js";

// A match that the player has just made or joined is heard of a moment before its page opens.
const SETTLE_MS = 400;

const banner = h("div.started");
let shownFor;
/** @type {Set<string>} */
let known = new Set();

const running = () => [...store.matches.values()].filter((match) => match.clock_seconds && amPlaying(match));
const isShown = ({ id }) => isAtMatch(id);
const seen = keptSet("seen-matches");
const see = ({ id }) => seen.add(id);

export function watchForStarts() {
  document.querySelector(".tab-bar")?.after(banner);
  store.on(["path"], draw);
  store.on(["matches"], () => {
    const matches = running();
    if (document.hidden && matches.some(({ id }) => !known.has(id))) callBack();
    known = new Set(matches.map(({ id }) => id));
    matches.filter(isShown).forEach(see);
    setTimeout(draw, SETTLE_MS);
  });
}

/** The most urgent one. The next takes its place once it has been seen to. */
function draw() {
  running().filter(isShown).forEach(see);
  const [match] = running()
    .filter((match) => !isShown(match) && (hasShortClock(match) || !seen.has(match.id)))
    .sort((one, other) => Number(one.clock_seconds) - Number(other.clock_seconds));
  if (match?.id === shownFor) return;
  shownFor = match?.id;
  banner.role = match ? "alert" : null;
  if (!match) return fill(banner);
  function putOff() {
    see(match);
    draw();
  }
  fill(
    banner,
    h("p", {}, h("b", {}, t("Your match has started")), h("span", {}, describeClock(match.clock_seconds))),
    h("a.button", { href: `/matches/${match.id}` }, t("Go to it")),
    !hasShortClock(match) && button(t("Later"), putOff),
  );
}

/** Of a tab in the background, only the title shows. */
function callBack() {
  const mark = `● ${t("Your match has started")} · `;
  if (document.title.startsWith(mark)) return;
  document.title = mark + document.title;
  const unmark = () => (document.title = document.title.replace(mark, ""));
  document.addEventListener("visibilitychange", unmark, { once: true });
}
