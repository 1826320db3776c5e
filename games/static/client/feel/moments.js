// Celebrate a win, a shut box, a best score, a streak or a victory. It only decorates: each screen also says it in words.

import { h, icon } from "../dom.js";
import { keptSet } from "../kept-set.js";
import { play } from "./sounds.js";

const LENGTH_MS = 2200;
const SPARKS = 36;
const celebrated = keptSet("celebrated");
let queue = Promise.resolve();

/**
 * Once on this device for each kind and `subject`, one after another, and not before the page is in view.
 * @param {"win" | "shut" | "best" | "streak" | "victory"} kind
 */
export function celebrate(kind, words, subject) {
  const key = `${kind} ${subject}`;
  if (celebrated.has(key)) return;
  celebrated.add(key);
  const path = location.pathname;
  queue = queue.then(async () => {
    if (document.hidden)
      await new Promise((seen) => document.addEventListener("visibilitychange", seen, { once: true }));
    if (location.pathname === path) await show(kind, words);
  });
}

async function show(kind, words) {
  const medal = h("div.medal", {}, icon(kind), h("b", {}, words));
  const element = h(
    `div.moment.moment-${kind}`,
    { "aria-hidden": "true" },
    Array.from({ length: SPARKS }, spark),
    medal,
  );
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) document.body.append(element);
  addEventListener("popstate", () => element.remove(), { signal: AbortSignal.timeout(LENGTH_MS) });
  play(kind);
  await new Promise((over) => setTimeout(over, LENGTH_MS));
  element.remove();
}

/** The style sheet moves each by its place among the others, and by chance. */
function spark(_, index) {
  const element = h("i");
  element.style.setProperty("--place", index / SPARKS);
  element.style.setProperty("--chance", Math.random());
  return element;
}
