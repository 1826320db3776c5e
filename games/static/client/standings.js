// A contest's standings, among everyone or among friends.

import { points } from "./contests.js";
import { button, card, h } from "./dom.js";
import { t } from "./i18n.js";
import { playerLink, playerMenu, shownName } from "./people.js";
import { isSummed } from "./rules.js";
import { api } from "./server.js";

/**
 * It is kept in the address, so that Back from a profile returns to the same list.
 * @returns {"friends" | undefined}
 */
export const among = () =>
  api.session && new URLSearchParams(location.search).get("among") === "friends" ? "friends" : undefined;

/** `readAgain()` is called when the other list is chosen. `more` is the button for the next page. */
export function standings(contest, page, more, readAgain) {
  function tab(label, wanted) {
    const element = button(label, () => {
      history.replaceState(null, "", wanted ? `?among=${wanted}` : location.pathname);
      return readAgain();
    });
    element.setAttribute("aria-pressed", among() === wanted);
    return element;
  }
  const tabs = api.session && h("p.tabs", {}, tab(t("Everyone"), undefined), tab(t("Friends"), "friends"));
  if (!page.results.length) {
    const nobody = among() ? t("Neither you nor a friend has finished a board.") : t("Nobody has finished a board.");
    return card(t("Standings"), tabs, h("p", {}, nobody));
  }
  const rows = page.results.map((standing) => row(contest, standing));
  return card(
    t("Standings"),
    tabs,
    h(isSummed(contest.rules) ? "ol.standings" : "ol.standings.long", {}, rows),
    more,
    h("p.muted", {}, t("More boards come first, then the lower score, then the better choices.")),
  );
}

function row(contest, { rank, player, boards, total, lost, matches }) {
  const notes = [
    isSummed(contest.rules) && (lost ? t("choices cost {cost}", { cost: points(lost) }) : t("best play")),
    boards < contest.boards && t("{done} of {boards} boards", { done: boards, boards: contest.boards }),
  ];
  function link(id, index) {
    const label = t("Board {board} of {name}", { board: index + 1, name: shownName(player) });
    return h("a.button", { href: `/matches/${id}`, "aria-label": label }, index + 1);
  }
  return h(
    player.id === api.session?.player.id ? "li.mine" : "li",
    { value: rank, "data-row": player.id },
    h("span.rank", {}, rank),
    h("span.who", {}, playerLink(player), h("small", {}, notes.filter(Boolean).join(" · "))),
    h("b.total", {}, total),
    playerMenu(player),
    matches && h("span.their-boards", {}, h("small", {}, t("Boards")), matches.map(link)),
  );
}
