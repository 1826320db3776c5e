// A contest's standings, among everyone or among friends.

import { points } from "./contests.js";
import { button, card, explain, fill, h } from "./dom.js";
import { t } from "./i18n.js";
import { paged } from "./lists.js";
import { playerLink, playerMenu } from "./people.js";
import { api } from "./server.js";

export function standings(contest) {
  const list = h("div");
  let asked = 0;
  const tab = (label, among) => button(label, () => show(among));
  const tabs = [tab(t("Everyone"), undefined), tab(t("Friends"), "friends")];

  async function show(among) {
    const mine = ++asked;
    for (const [index, button] of tabs.entries())
      button.setAttribute("aria-pressed", Boolean(index) === Boolean(among));
    // In the address, so that Back from a profile returns to the same list.
    const address = new URL(location.href);
    among ? address.searchParams.set("among", among) : address.searchParams.delete("among");
    history.replaceState(null, "", address);
    const drawn = await api.get("/contests/{id}/standings", { path: { id: contest.id }, query: { among } }).then(
      (page) => ranking(contest, page, among),
      (problem) => h("p.error", {}, explain(problem)),
    );
    if (mine === asked) fill(list, drawn);
  }

  show(api.session && new URLSearchParams(location.search).get("among") === "friends" ? "friends" : undefined);
  return card(t("Standings"), api.session && h("p.tabs", {}, tabs), list);
}

function ranking(contest, page, among) {
  if (!page.results.length) {
    return h("p", {}, among ? t("Neither you nor a friend has finished a board.") : t("Nobody has finished a board."));
  }
  function row({ rank, player, boards, total, lost }) {
    const notes = [
      t("{lost} lost", { lost: points(lost) }),
      boards < contest.boards && t("{done} of {boards} boards", { done: boards, boards: contest.boards }),
    ];
    return h(
      player.id === page.me?.player.id ? "li.mine" : "li",
      { value: rank },
      h("span.rank", {}, rank),
      h("span.who", {}, playerLink(player), h("small", {}, notes.filter(Boolean).join(" · "))),
      h("b.total", {}, total),
      playerMenu(player),
    );
  }
  const rows = h(contest.rules.scoring === "digits" ? "ol.standings.long" : "ol.standings");
  return [
    rows,
    paged(page, rows, row),
    h("p.muted", {}, t("More boards come first, then the lower score, then the fewer points lost.")),
  ];
}
