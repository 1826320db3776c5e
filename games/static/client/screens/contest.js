// One contest, or the daily box: play it board by board against par, see the standings, and share the result.

import { nextBoard, playButton, points, streakOf, timeOf, titleOf } from "../contests.js";
import { shareButton } from "../dialogs.js";
import { card, fill, h, setText, table } from "../dom.js";
import { moment, plural, t } from "../i18n.js";
import { playerLink, playerMenu } from "../people.js";
import { describeRules } from "../rules.js";
import { api } from "../server.js";
import { standings } from "../standings.js";
import { store } from "../store.js";

export const daily = (main, signal) => follow(main, signal, () => api.get("/daily"));
export const contest = (main, signal, { id }) =>
  follow(main, signal, () => api.get("/contests/{id}", { path: { id } }));

/** Draw it again when it starts or ends, and when a board of it changes on another device. */
async function follow(main, signal, read) {
  let shown;
  const time = h("span");
  async function refresh() {
    const now = await read();
    const hasChanged =
      JSON.stringify([now.id, now.status, now.me]) !== JSON.stringify([shown?.id, shown?.status, shown?.me]);
    shown = now;
    setText(time, timeOf(shown));
    if (hasChanged && !signal.aborted) draw(main, shown, time);
  }
  const quietly = () => refresh().catch(() => null);
  await refresh();
  if (signal.aborted) return;
  const timer = setInterval(() => {
    const turnsAt = { upcoming: shown.starts_at, open: shown.ends_at }[shown.status];
    turnsAt && api.now() >= Date.parse(turnsAt) ? quietly() : setText(time, timeOf(shown));
  }, 1000);
  signal.addEventListener("abort", () => clearInterval(timer));
  store.on(["matches"], quietly, signal);
}

function draw(main, contest, time) {
  const isDaily = contest.kind === "daily";
  const facts = [
    plural("{count} board", "{count} boards", contest.boards),
    plural("{count} player", "{count} players", contest.players),
    ...describeRules(contest.rules),
  ];
  const link = `${location.origin}/${isDaily ? "daily" : `contests/${contest.id}`}`;
  const hasResult = contest.me?.rank && !nextBoard(contest);
  fill(
    main,
    h("h1", {}, h("bdi", {}, titleOf(contest))),
    h(
      "p.muted",
      {},
      time,
      facts.map((fact) => ` · ${fact}`),
    ),
    h(
      "div.grid",
      {},
      h(
        "div",
        {},
        h(
          "div.card",
          {},
          h("p", {}, lead(contest)),
          location.pathname.startsWith("/daily") && h("p.streak", {}, streakOf(contest)),
          h(
            "div.actions",
            {},
            playButton(contest),
            hasResult && shareButton(t("Share my result"), () => contest.me.share, ".primary"),
            !hasResult && ["upcoming", "open"].includes(contest.status) && shareButton(t("Invite friends"), () => link),
          ),
          contest.host && hostLine(contest.host),
        ),
        contest.me && results(contest),
      ),
      standings(contest),
    ),
    h(
      "p.actions",
      {},
      h("a.button", { href: "/practice" }, t("Practise my mistakes")),
      h("a.button", { href: "/contests" }, t("Tournaments")),
    ),
  );
}

function lead(contest) {
  const { status, me, kind } = contest;
  if (status === "upcoming") return t("It opens on {time}.", { time: moment(contest.starts_at) });
  if (status === "cancelled") return t("The staff cancelled this contest.");
  if (nextBoard(contest))
    return t(
      "Everyone gets the same dice, so only your choices count. You play each board once, and the lowest score wins.",
    );
  if (!me?.rank) return status === "open" ? t("You have no board left to play.") : t("This contest is over.");
  const result = t("You scored {total}, which ranks you {rank}.", me);
  return kind === "daily" && status === "open" ? `${result} ${t("There is a new box tomorrow.")}` : result;
}

function hostLine(id) {
  const line = h("p.host");
  api.get("/players/{id}", { path: { id } }).then(
    (player) => fill(line, h("span", {}, t("Made by"), " ", playerLink(player)), playerMenu(player)),
    () => null,
  );
  return line;
}

function results({ me, rules }) {
  const unscored = { playing: t("not finished"), cancelled: t("was cancelled"), voided: t("was voided") };
  const row = ({ board, match, status, score, par, lost }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, h("a", { href: `/matches/${match}` }, t("Board {board}", { board }))),
      score === null
        ? h("td", { colspan: 3 }, unscored[status])
        : [h("td", {}, score), h("td", {}, par), h(lost ? "td" : "td.good", {}, points(lost))],
    );
  const labels = [t("Board"), t("Score"), t("Par"), t("Lost")];
  const style = rules.scoring === "digits" ? ".boards.long" : ".boards";
  const boards = table(labels, h("tbody", {}, me.results.map(row)), style);
  return card(
    t("Your boards"),
    h("div.sideways", { tabindex: 0, role: "region", "aria-label": t("Your boards") }, boards),
    h(
      "p.muted",
      {},
      t("Par is what best play scores with the same dice. Lost is what your choices cost you, on average."),
    ),
  );
}
