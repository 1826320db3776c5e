// Build the page from nodes. No string is ever parsed as HTML, so a name is always text.

import { number, t } from "./i18n.js";

/**
 * `h("a.button", {href, onclick}, "text", node, [more])`. Children that are null or false are left out.
 * @returns {any}
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

/** Changing a live region to the same text would have it read out again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** What to tell the player of a failure. */
export function explain({ code, body, message }) {
  if (code === "unreachable") return t("The server cannot be reached.");
  return body?.errors ? Object.values(body.errors).flat().join(" ") : message;
}

export function showProblem(problem) {
  // An open dialog covers the page, so it has a place of its own.
  const place = document.querySelector("dialog[open] [role=alert]") ?? document.getElementById("problem");
  // "Saved." must not stay beside a failure, even that of another form.
  if (problem) for (const outcome of document.querySelectorAll(".outcome")) setText(outcome, "");
  fill(place, problem && h(problem.code === "unreachable" ? "p.unreachable" : "p", {}, explain(problem)));
}

/** Wrap a handler so that it runs once at a time, its button shows that it is busy, and its failure is shown. */
export function attempt(work) {
  let running = false;
  return async (...args) => {
    if (running) return;
    running = true;
    const control = args[0]?.submitter ?? args[0]?.currentTarget;
    control?.setAttribute("aria-busy", "true");
    showProblem(null);
    try {
      await work(...args);
    } catch (problem) {
      showProblem(problem);
      if (!problem.code) reportError(problem);
    } finally {
      running = false;
      control?.removeAttribute("aria-busy");
    }
  };
}

export const button = (label, work, style = "") =>
  h(`button${style}`, { type: "button", onclick: attempt(work) }, label);
/** A button that ignores the second click of a double click, which was meant for the one that was there before. */
export const once = (label, work, style = "") =>
  h(`button${style}`, { type: "button", onclick: (event) => event.detail > 1 || work(event) }, label);
export const card = (title, ...children) => h("section.card", {}, h("h2", {}, title), children);
/** A card that holds the screen's own heading. */
export const panel = (title, ...children) => h("div.card", {}, h("h1", {}, title), children);
/** One of the drawings in icons/, in the colour of its text. */
export const icon = (name) => h(`span.icon.icon-${name}`, { "aria-hidden": "true" });
export const field = (label, attributes) => h("label.field", {}, label, h("input", attributes));

/** One entry of a `dl`. Null is shown as a dash. */
export const figure = (label, value, format = number) =>
  h("div", {}, h("dt", {}, label), h("dd", {}, value === null ? "–" : format(value)));

/** A table with a heading for each column. */
export function table(labels, tbody, style = "") {
  const headings = labels.map((label) => h("th", { scope: "col" }, label));
  return h(`table${style}`, {}, h("thead", {}, h("tr", {}, headings)), tbody);
}

export function choice(label, name, options, chosen) {
  const entries = options.map(([value, text]) => h("option", { value, selected: `${value}` === `${chosen}` }, text));
  return h("label.field", {}, label, h("select", { name }, entries));
}

/** Options for `choice` that are shown as they are. */
export const same = (...values) => values.map((value) => [value, value]);

/** `submit` gets the fields that were filled in. Text that it returns is shown until the next change or try. */
export function form(submit, ...children) {
  const outcome = h("p.outcome", { role: "status" });
  const send = attempt(async ({ target }) => {
    setText(outcome, "");
    const said = await submit(Object.fromEntries([...new FormData(target)].filter(([, value]) => value !== "")));
    if (typeof said === "string") setText(outcome, said);
  });
  const onsubmit = (event) => {
    event.preventDefault();
    send(event);
  };
  return h("form", { onsubmit, oninput: () => setText(outcome, "") }, children, outcome);
}

/** With `replace`, Back does not return to the screen that is left. */
export function go(path, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", path);
  dispatchEvent(new Event("popstate"));
}

export const isAtMatch = (id) => location.pathname.startsWith(`/matches/${id}`);
