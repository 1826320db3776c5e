// My notices, as they come. Those that have been shown are marked as read.

import { button, fill, h } from "../dom.js";
import { follow, pages } from "../follow.js";
import { friendButtons } from "../friendship.js";
import { fromNow, moment, t } from "../i18n.js";
import { handleOf, playerMenu } from "../people.js";
import { redraw, showAgainForAnother } from "../redraw.js";
import { api } from "../server.js";
import { store } from "../store.js";

export async function inbox(main, signal) {
  main.classList.add("narrow");
  showAgainForAnother(signal);
  const heading = h("h1", {}, t("Inbox"));
  if (!api.session) {
    const signIn = h("a.button", { href: "/account?next=/inbox" }, t("Sign in"));
    return fill(main, heading, h("div.card", {}, nothing(), signIn));
  }
  const [list, paged] = [h("div.card"), pages(() => api.get("/me/inbox"))];
  const reading = follow({ read: paged.read, draw, topics: ["unread"], signal });
  /** By id. Null while one is being read, or if they have left. */
  const senders = new Map();
  /** The ids of those that were unread when this screen first showed them. */
  const fresh = new Set();
  let marked;

  function draw(page) {
    const [notices, unread] = [page.results, page.results.filter(({ read }) => !read)];
    for (const { id } of unread) fresh.add(id);
    // The server marks a notice with all that are older, so this screen waits until those have been shown too.
    const hidesUnread = page.unread > unread.length;
    const rows = notices.map((notice) => row(notice, senders.get(notice.player), fresh.has(notice.id), reading.now));
    const markAll = hidesUnread && button(t("Mark all as read"), () => markRead(notices[0].id));
    redraw(
      list,
      rows.length ? h("ul.inbox", {}, rows) : nothing(),
      h("div.actions", {}, paged.more(page, reading), markAll),
    );
    for (const { player } of notices) if (player && !senders.has(player)) readSender(player);
    if (unread.length && !hidesUnread && !document.hidden && unread[0].id !== marked) {
      marked = unread[0].id;
      markRead(marked).catch(() => (marked = undefined));
    }
  }

  function readSender(id) {
    senders.set(id, null);
    api.get("/players/{id}", { path: { id } }).then(
      (sender) => senders.set(id, sender) && reading.drawAgain(),
      (problem) => problem.status === 404 || senders.delete(id),
    );
  }

  await reading.now();
  fill(main, heading, list);
}

async function markRead(until) {
  await api.post("/me/inbox/read", { body: { until } });
  await store.readUnread();
}

const nothing = () => h("p.muted", {}, t("Nothing yet. Friend requests, challenges and results will come here."));

/** worker.js leads a tap on a push to the same places. */
function placeOf({ match, contest }, sender) {
  if (contest) return `/contests/${contest}`;
  if (match) return `/matches/${match}`;
  return sender && `/players/${sender.id}`;
}

function row(notice, sender, wasUnread, changed) {
  const [href, isNew] = [placeOf(notice, sender), wasUnread && !notice.resolved];
  const words = [h("b", {}, notice.title), " ", h("span", {}, notice.text)];
  const age = Date.parse(notice.at) - api.now();
  const asks = sender && notice.type === "friend_request" && !notice.resolved;
  return h(
    isNew ? "li.unread" : notice.resolved ? "li.resolved" : "li",
    { "data-row": notice.id },
    href ? h("a.words", { href }, words) : h("p.words", {}, words),
    sender && playerMenu(sender, notice.match ?? undefined),
    h(
      "small",
      {},
      isNew && h("b.count", {}, t("New")),
      h("time", { datetime: notice.at, title: moment(notice.at) }, age > -60_000 ? t("just now") : fromNow(age)),
      sender && h("bdi", {}, handleOf(sender)),
    ),
    asks && h("div.actions", {}, friendButtons(sender, "received", changed)),
  );
}
