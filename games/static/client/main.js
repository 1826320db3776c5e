// Show the screen for the path, and follow links without loading the page again.

import { explain, fill, go, h, showProblem } from "./dom.js";
import { startFrame } from "./frame.js";
import { game, shareLanguage, t } from "./i18n.js";
import { startInstall } from "./install.js";
import { watchForStarts } from "./match-banner.js";
import { startPush } from "./push.js";
import { routeOf } from "./routes.js";
import { api, connection } from "./server.js";
import { store } from "./store.js";

/** @type {AbortController | undefined} */
let leaving;

async function show(event) {
  const route = routeOf(location.pathname);
  if (!route) return location.reload();
  leaving?.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  // A new element, so that a slow screen which has been left cannot draw over this one.
  const main = h("main", { "aria-busy": "true" });
  document.querySelector("main")?.replaceWith(main);
  showProblem(null);
  store.changed("path");
  try {
    await route.screen(main, signal, route.parts);
  } catch (problem) {
    fill(main, failure(problem));
    if (problem.code === "unreachable") connection.addEventListener("back", show, { signal });
    if (!problem.code) reportError(problem);
  }
  main.removeAttribute("aria-busy");
  const heading = main.querySelector("h1");
  if (!main.isConnected || !heading) return;
  document.title = location.pathname === "/" ? game : `${heading.textContent} · ${game}`;
  heading.tabIndex = -1;
  if (event && !main.contains(document.activeElement)) heading.focus();
}

async function start() {
  startInstall();
  await api.loadSession();
  startFrame();
  watchForStarts();
  store.start();
  startPush();
  show();
}

function failure(problem) {
  const again = problem.status !== 404 && h("button", { type: "button", onclick: show }, t("Try again"));
  return [
    h("h1", {}, t("That did not work")),
    h("p", {}, explain(problem)),
    h("p.actions", {}, again, h("a.button", { href: "/" }, t("Back to the start"))),
  ];
}

addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const plain = !(event.ctrlKey || event.metaKey || event.shiftKey);
  if (plain && link?.origin === location.origin && routeOf(link.pathname)) {
    event.preventDefault();
    go(link.pathname + link.search, { replace: link.href === location.href });
  }
});
addEventListener("popstate", show);
if (shareLanguage()) location.reload();
else await start();
