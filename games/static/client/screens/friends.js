// My friend code, a search, requests, friends, and the players whom I have blocked.

import { shareButton } from "../dialogs.js";
import { button, card, field, fill, form, h } from "../dom.js";
import { challengeLink, followRelations, friendButtons, standing } from "../friendship.js";
import { game, plural, t } from "../i18n.js";
import { playerLink, playerMenu } from "../people.js";
import { redraw, showAgainForAnother } from "../redraw.js";
import { api, beSomeone } from "../server.js";
import { store } from "../store.js";

// Of a long list, this many are shown at first, so that what is below it can be found.
const FIRST_ROWS = 10;

export async function friends(main, signal) {
  main.classList.add("narrow");
  const me = await store.readMe();
  showAgainForAnother(signal);
  if (!me) return fill(main, h("h1", {}, t("Friends")), welcome());
  const [requests, found, lists] = [h("div"), h("div"), h("div")];
  let relations = new Map();
  const unfolded = new Set();
  /** @type {{results: any[], next: string | null} | undefined} */
  let search;

  function row(player) {
    const relation = relations.get(player.id);
    const isMe = player.id === me.id;
    const actions =
      relation?.state === "friend"
        ? [relation.match && h("a.button", { href: `/matches/${relation.match}` }, t("Watch")), challengeLink(player)]
        : friendButtons(player, relation?.state, () => reread());
    return h(
      "li",
      { "data-row": player.id },
      h("div.who", {}, playerLink(player, player.name), h("small", {}, isMe ? t("This is you.") : standing(relation))),
      playerMenu(player),
      !isMe && h("div.actions", {}, actions),
    );
  }
  function section(title, state, empty = null) {
    const rows = [...relations.values()].filter((relation) => relation.state === state).sort(liveliestFirst);
    if (!rows.length) return empty && card(title, empty);
    // The blocked are named only when asked for, since a name can be made into a message.
    const [first, label] = state === "blocked" ? [0, t("Show them")] : [FIRST_ROWS, t("Show more")];
    const players = rows.slice(0, unfolded.has(state) ? Infinity : first).map(({ player }) => player);
    const more = button(label, () => unfolded.add(state) && draw());
    return card(title, h("ul.people", {}, players.map(row)), players.length < rows.length && more);
  }
  function draw() {
    const more = search?.next && h("p.muted", {}, t("There are more. Type more of the username."));
    redraw(found, search && h("ul.people", {}, search.results.map(row)), more);
    const asking = section(t("Requests"), "received");
    const nobody = h("p.muted", {}, t("No friends yet. Share your link, or search below."));
    redraw(requests, asking, section(t("Your friends"), "friend", nobody));
    redraw(lists, section(t("Requests that you sent"), "sent"), section(t("Blocked players"), "blocked"));
  }
  async function find({ q }) {
    search = undefined;
    draw();
    search = await api.get("/players", {
      query: { q: q.match(/\/friends\/([\w-]+)/)?.[1] ?? q.trim().replace(/^@/, "") },
    });
    draw();
    const count = search.results.length;
    return count
      ? plural("{count} player found.", "{count} players found.", count)
      : t("Nobody has that code or username.");
  }

  const reread = await followRelations((latest) => {
    relations = latest;
    draw();
  }, signal);
  const query = { name: "q", type: "search", required: true, autocapitalize: "none", autocomplete: "off" };
  fill(
    main,
    h("h1", {}, t("Friends")),
    myCode(me),
    requests,
    card(
      t("Find a player"),
      form(find, h("div.search", {}, field(t("Friend code or username"), query), h("button", {}, t("Search")))),
      found,
    ),
    lists,
  );
}

const liveliestFirst = (one, other) =>
  Number(Boolean(other.match)) - Number(Boolean(one.match)) ||
  (other.last_seen ?? "").localeCompare(one.last_seen ?? "");

export function myCode({ code }) {
  const invitation = () => t("Play {game} with me: {link}", { game, link: `${location.origin}/friends/${code}` });
  return h(
    "section.card.my-code",
    {},
    h("div", {}, h("h2", {}, t("Your friend code")), h("p.friend-code", {}, `${code.slice(0, 4)}-${code.slice(4)}`)),
    shareButton(t("Share my link"), invitation, ".primary"),
  );
}

function welcome() {
  return h(
    "div.card",
    {},
    h("p", {}, t("Add friends to challenge them, and to compare your results. You need no account for that.")),
    h(
      "div.actions",
      {},
      button(t("Get my friend code"), () => beSomeone(), ".primary"),
      h("a.button", { href: "/account?next=/friends" }, t("Sign in")),
    ),
  );
}
