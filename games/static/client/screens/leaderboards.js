// The best players, among everyone or among my friends.

import { fill, h, table } from "../dom.js";
import { t } from "../i18n.js";
import { paged } from "../lists.js";
import { playerLink, playerMenu } from "../people.js";
import { api } from "../server.js";

export async function leaderboards(main) {
  const options = {
    board: { rating: t("Rating"), wins: t("Rated wins"), boxes_shut: t("Boxes shut") },
    period: { all: t("All time"), month: t("30 days"), week: t("7 days") },
    among: { all: t("Everyone"), friends: t("Among friends") },
  };
  const query = new URLSearchParams(location.search);
  /** @type {(name: string) => any} */
  const pick = (name) =>
    Object.keys(options[name]).find((key) => key === query.get(name)) ?? Object.keys(options[name])[0];
  const board = pick("board");
  const period = board === "rating" ? "all" : pick("period");
  const among = api.session ? pick("among") : "all";
  const chosen = { board, period, among };
  const page = await api.get("/leaderboards/{board}", {
    path: { board },
    query: { period, ...(among === "friends" && { among }) },
  });

  function tabs(name) {
    const tab = ([key, label]) => {
      const href = `?${new URLSearchParams({ ...chosen, [name]: key })}`;
      return h("a.button", { href, "aria-current": key === chosen[name] && "true" }, label);
    };
    return h("p.tabs.even", {}, Object.entries(options[name]).map(tab));
  }
  const row = ({ rank, player, value }) =>
    h(
      player.id === page.me?.player.id ? "tr.mine" : "tr",
      {},
      h("td", {}, rank),
      h("th", { scope: "row" }, h("div.from", {}, playerLink(player), playerMenu(player))),
      h("td", {}, value),
    );
  const rows = h("tbody");
  const labels = [h("abbr", { title: t("Rank") }, "#"), t("Player"), options.board[board]];
  main.classList.add("narrow");
  fill(
    main,
    h("h1", {}, t("Leaderboards")),
    tabs("board"),
    board !== "rating" && tabs("period"),
    api.session && tabs("among"),
    h(
      "div.card.ranking",
      {},
      page.me && h("p", {}, t("Your rank: {rank}", page.me)),
      page.results.length
        ? [table(labels, rows), paged(page, rows, row)]
        : h("p", {}, t("Nobody is on this board yet.")),
    ),
    among === "friends"
      ? h("p", {}, h("a.button", { href: "/friends" }, t("Add friends")))
      : h("p.muted", {}, t("Boards list registered players. Quick matches between them are rated.")),
  );
}
