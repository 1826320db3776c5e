// My notices, as they come. Those that have been shown are marked as read.

import { button, fill, h } from "../dom.js";
import { followRelations, friendButtons } from "../friendship.js";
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
  const list = h("div.card");
  // The last page that was read, for its `next`.
  let page = await api.get("/me/inbox");
  let notices = page.results;
  let relations = new Map();
  let reread;
  /** By id. Null while one is being read, or if they have left. */
  const senders = new Map();

  function draw() {
    const rows = notices.map((notice) => {
      const sender = senders.get(notice.player);
      // Someone who has asked twice is answered once.
      const isLatest = notices.find(({ type, player }) => type === notice.type && player === notice.player) === notice;
      return row(
        notice,
        sender,
        sender && isLatest && answerTo(notice, sender, relations.get(sender.id), () => reread()),
      );
    });
    redraw(
      list,
      rows.length ? h("ul.inbox", {}, rows) : nothing(),
      h(
        "div.actions",
        {},
        page.next && button(t("Show more"), showMore),
        hidesUnread() && store.unread > 0 && button(t("Mark all as read"), markRead),
      ),
    );
  }

  /** The server marks a notice with all that are older, so this screen waits until those have been shown too. */
  const hidesUnread = () =>
    Boolean(page.next) && page.unread > notices.filter(({ read }) => !read).length && !notices.at(-1).read;

  let marked;
  async function markRead() {
    const until = notices[0].id;
    await api.post("/me/inbox/read", { body: { until } });
    marked = until;
    await store.readUnread();
  }

  function show() {
    draw();
    for (const { player: id } of notices) {
      if (!id || senders.has(id)) continue;
      senders.set(id, null);
      api.get("/players/{id}", { path: { id } }).then(
        (sender) => senders.set(id, sender) && draw(),
        (problem) => problem.status === 404 || senders.delete(id),
      );
    }
    const isSeen = !document.hidden && !signal.aborted && !hidesUnread();
    if (isSeen && notices[0]?.read === false && notices[0].id !== marked) markRead().catch(() => null);
  }

  async function showMore() {
    page = await api.next(page);
    notices = [...notices, ...page.results];
    show();
  }

  /** A notice from the socket is in the browser's language, and one may have been missed, so the list is read. */
  async function catchUp() {
    const first = await api.get("/me/inbox");
    const isOlder = ({ at }) => first.next && at <= first.results.at(-1).at;
    notices = notices.filter((notice) => isOlder(notice) || first.results.some(({ id }) => id === notice.id));
    const known = first.results.findIndex(({ id }) => id === notices[0]?.id);
    if (known >= 0) notices = [...first.results.slice(0, known), ...notices];
    else if (!notices.length || first.results[0]?.at > notices[0].at) [page, notices] = [first, first.results];
    page.unread = first.unread;
    show();
  }

  function learn(latest) {
    relations = latest;
    draw();
  }
  // A banned player has an inbox, and no list of friends.
  reread = await followRelations(learn, signal).catch((problem) => {
    if (problem.code !== "banned") throw problem;
  });
  store.on(["unread"], () => catchUp().catch(() => null), signal);
  fill(main, heading, list);
  show();
  if (store.unread > page.unread) await catchUp();
}

const nothing = () => h("p.muted", {}, t("Nothing yet. Friend requests, challenges and results will come here."));

function answerTo({ type }, sender, relation, changed) {
  if (type !== "friend_request") return null;
  if (relation?.state === "received") return h("div.actions", {}, friendButtons(sender, "received", changed));
  return h("p.muted", {}, relation?.state === "friend" ? t("You are friends.") : t("This request is no longer open."));
}

/** worker.js leads a tap on a push to the same places. */
function placeOf({ match, contest }, sender) {
  if (contest) return `/contests/${contest}`;
  if (match) return `/matches/${match}`;
  return sender && `/players/${sender.id}`;
}

function row(notice, sender, answer) {
  const href = placeOf(notice, sender);
  const words = [h("b", {}, notice.title), " ", !answer && h("span", {}, notice.text)];
  const age = Date.parse(notice.at) - api.now();
  return h(
    notice.read ? "li" : "li.unread",
    { "data-row": notice.id },
    href ? h("a.words", { href }, words) : h("p.words", {}, words),
    sender && playerMenu(sender, notice.match ?? undefined),
    h(
      "small",
      {},
      !notice.read && h("b.count", {}, t("New")),
      h("time", { datetime: notice.at, title: moment(notice.at) }, age > -60_000 ? t("just now") : fromNow(age)),
      sender && h("bdi", {}, handleOf(sender)),
    ),
    answer,
  );
}
