// Draw a screen, or a part of it, again, without losing the place of someone who uses a keyboard or a screen reader.

import { fill, go, h } from "./dom.js";
import { api } from "./server.js";
import { store } from "./store.js";

const CONTROLS = "a, button, input, summary";

/** The focus returns to the same control, or else to its `data-row`, wherever that has moved, or else to `element`. */
export function redraw(element, ...children) {
  const next = h("div", {}, children);
  if (element.innerHTML === next.innerHTML) return;
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  const key = focused?.closest("[data-row]")?.getAttribute("data-row");
  fill(element, ...next.childNodes);
  if (!focused) return;
  const row = (key && element.querySelector(`[data-row="${key}"]`)) || element;
  const same = [...row.querySelectorAll(CONTROLS)].find((control) => control.textContent === focused.textContent);
  if (!same) row.tabIndex = -1;
  (same ?? row).focus({ preventScroll: true });
}

export const showAgain = () => go(location.pathname + location.search, { replace: true });

/** For a screen of one player's own things: another tab may sign in or out, and another device may sign this one out. */
export function showAgainForAnother(signal) {
  const player = api.session?.player.id;
  store.on(["session"], () => api.session?.player.id === player || showAgain(), signal);
}
