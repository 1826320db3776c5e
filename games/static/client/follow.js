// Keep what a screen shows true. It is read again when the server says that it has changed, and never by a poll.

import { button, explain, fill, h } from "./dom.js";
import { t } from "./i18n.js";
import { redraw } from "./redraw.js";
import { api, connection } from "./server.js";
import { store } from "./store.js";

/** @import { Topic } from "./store.js" */

/**
 * @typedef {object} Following
 * @property {() => Promise<any>} read
 * @property {(answer: any, reading?: any) => any} draw Gets the latest answer, and gets it again as time passes or a block changes.
 * @property {AbortSignal} signal
 * @property {Topic[]} [topics] It is read again at these, and when the page or its connection comes back.
 * @property {(answer: any) => string | undefined} [expires] The time at which an answer stops being true.
 */

const AFTER_EXPIRY_MS = 3000;

/**
 * Nothing is read until `now()`, which throws its failure. `quietly()` leaves a failure to the next chance.
 * @param {Following} following
 */
export function follow({ read, draw, signal, topics = [], expires = undefined }) {
  let [asked, drawn, askedAt, answer] = [0, 0, 0, undefined];
  const drawAgain = () => drawn && !signal.aborted && draw(answer);
  async function now() {
    const number = ++asked;
    askedAt = Date.now();
    const latest = await read();
    if (number < drawn) return;
    [drawn, answer] = [number, latest];
    drawAgain();
  }
  const quietly = () => now().catch((problem) => problem.code || reportError(problem));
  const hasExpired = () => drawn && api.now() >= Date.parse(expires?.(answer));
  store.on(["refresh", ...topics], quietly, signal);
  store.on(["minute", "blocked"], drawAgain, signal);
  store.on(["second"], () => hasExpired() && Date.now() - askedAt > AFTER_EXPIRY_MS && quietly(), signal);
  connection.addEventListener("back", () => drawn < asked && quietly(), { signal });
  return { now, quietly, drawAgain };
}

/**
 * A part of a screen that is read, fails and is tried again by itself. Its `draw` returns its content, and
 * also gets what `follow` returns.
 * @param {string} failure
 * @param {Following} following
 */
export function part(failure, following) {
  const element = h("div");
  const reading = follow({ ...following, draw: (answer) => redraw(element, following.draw(answer, reading)) });
  function load() {
    return reading.now().catch((problem) => {
      if (!problem.code) reportError(problem);
      fill(element, h("p.muted", {}, `${failure} ${explain(problem)}`), button(t("Try again"), load));
    });
  }
  load();
  return { element, load };
}

/** A list in pages. `read()` gives as many as have been asked for, as one. `more` is the button that asks for another. */
export function pages(readFirst) {
  let count = 1;
  return {
    async read() {
      let page = await readFirst();
      const whole = { ...page };
      for (let number = 1; number < count && page.next; number++) {
        page = await api.next(page);
        Object.assign(whole, { results: [...whole.results, ...page.results], next: page.next });
      }
      return whole;
    },
    more({ next }, reading) {
      function showMore() {
        count++;
        return reading.now();
      }
      return next && button(t("Show more"), showMore);
    },
  };
}
