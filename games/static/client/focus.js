// Find the focus a new place when its control has been drawn again.

const CONTROLS = "a, button, input, summary";
const nameOf = (control) => control.getAttribute("aria-label") ?? control.getAttribute("href") ?? control.textContent;

/** Returns a function that focuses the control like `focused` in `element`, or else its `data-row`, or else `element`. */
export function placeOf(focused, element) {
  const key = focused.closest("[data-row]")?.getAttribute("data-row");
  return () => {
    const row = (key && element.querySelector(`[data-row="${key}"]`)) || element;
    const same = [...row.querySelectorAll(CONTROLS)].find((control) => nameOf(control) === nameOf(focused));
    if (!same) row.tabIndex = -1;
    (same ?? row).focus({ preventScroll: true });
  };
}
