// Draw a screen, or a part of it, again, without losing the place of someone who uses a keyboard or a screen reader.

import { fill, go, h } from "./dom.js";
import { placeOf } from "./focus.js";
import { api } from "./server.js";
import { store } from "./store.js";

/** Nothing is touched if it would look the same. */
export function redraw(element, ...children) {
  const next = h("div", {}, children);
  if (element.innerHTML === next.innerHTML) return;
  const refocus = element.contains(document.activeElement) && placeOf(document.activeElement, element);
  fill(element, ...next.childNodes);
  if (refocus) refocus();
}

export const showAgain = () => go(location.pathname + location.search, { replace: true });

/** For a screen of one player's own things: another tab may sign in or out, and another device may sign this one out. */
export function showAgainForAnother(signal) {
  const player = api.session?.player.id;
  store.on(["session"], () => api.session?.player.id === player || showAgain(), signal);
}
