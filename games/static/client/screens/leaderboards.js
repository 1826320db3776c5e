// The best players, among everyone or among my friends.

import { fill, h, table } from "../dom.js";
import { follow, pages } from "../follow.js";
import { t } from "../i18n.js";
import { playerLink, playerMenu } from "../people.js";
import { redraw } from "../redraw.js";
import { api } from "../server.js";

export async function leaderboards(main, signal) {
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
  const paged = pages(() =>
    api.get("/leaderboards/{board}", { path: { board }, query: { period, ...(among === "friends" && { among }) } }),
  );

  function tabs(name) {
    const tab = ([key, label]) => {
      const href = `?${new URLSearchParams({ ...chosen, [name]: key })}`;
      return h("a.button", { href, "aria-current": key === chosen[name] && "true" }, label);
    };
    return h("p.tabs.even", {}, Object.entries(options[name]).map(tab));
  }
  const row = ({ rank, player, value }) =>
    h(
      player.id === api.session?.player.id ? "tr.mine" : "tr",
      { "data-row": player.id },
      h("td", {}, rank),
      h("th", { scope: "row" }, h("div.from", {}, playerLink(player), playerMenu(player))),
      h("td", {}, value),
    );
  const ranking = h("div.card.ranking");
  function draw(page) {
    const labels = [h("abbr", { title: t("Rank") }, "#"), t("Player"), options.board[board]];
    redraw(
      ranking,
      page.me && h("p", {}, t("Your rank: {rank}", page.me)),
      page.results.length
        ? [table(labels, h("tbody", {}, page.results.map(row))), paged.more(page, reading)]
        : h("p", {}, t("Nobody is on this board yet.")),
    );
  }
  const reading = follow({
    read: paged.read,
    draw,
    topics: among === "friends" ? ["played", "friends"] : ["played"],
    signal,
  });
  await reading.now();
  main.classList.add("narrow");
  fill(
    main,
    h("h1", {}, t("Leaderboards")),
    tabs("board"),
    board !== "rating" && tabs("period"),
    api.session && tabs("among"),
    ranking,
    among === "friends"
      ? h("p", {}, h("a.button", { href: "/friends" }, t("Add friends")))
      : h("p.muted", {}, t("Boards list registered players. Quick matches between them are rated.")),
  );
}
