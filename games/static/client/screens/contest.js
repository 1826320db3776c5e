// One contest, or the daily box: play it board by board against par, see the standings, and share the result.

import { avatar } from "../avatars.js";
import {
  againstPar,
  explainPar,
  nextBoard,
  nextChangeIn,
  playButton,
  points,
  streakOf,
  timeOf,
  titleOf,
  whoWon,
} from "../contests.js";
import { shareButton } from "../dialogs.js";
import { card, fill, h, icon, setText, table } from "../dom.js";
import { celebrate } from "../feel/moments.js";
import { follow, pages } from "../follow.js";
import { moment, plural, t } from "../i18n.js";
import { playerLink, playerMenu } from "../people.js";
import { redraw } from "../redraw.js";
import { describeRules, isSummed } from "../rules.js";
import { api, unlessMissing } from "../server.js";
import { among, standings } from "../standings.js";
import { store } from "../store.js";

export const daily = (main, signal) => show(main, signal, () => api.get("/daily"));
export const contest = (main, signal, { id }) => show(main, signal, () => api.get("/contests/{id}", { path: { id } }));

/** The contest and its standings are read and drawn together, so that they agree. */
async function show(main, signal, readContest) {
  const [title, content] = [h("bdi"), h("div")];
  let [id, watch, host] = [undefined, undefined, undefined];
  const paged = pages(() => api.get("/contests/{id}/standings", { path: { id }, query: { among: among() } }));

  async function read() {
    const contest = await readContest();
    if (contest.id !== id) {
      watch?.close();
      watch = api.watchContest((id = contest.id), { changed: reading.quietly }, { signal });
    }
    if (contest.host && host?.id !== contest.host)
      host = await api.get("/players/{id}", { path: { id: contest.host } }).catch(unlessMissing);
    return [contest, await paged.read()];
  }

  function draw([contest, page]) {
    setText(title, titleOf(contest));
    const ranking = standings(contest, page, paged.more(page, reading), reading.now);
    redraw(content, body(contest, contest.host && host, ranking));
    if (hasWon(contest)) celebrate("victory", victoryIn(contest), `${contest.id} ${api.session?.player.id}`);
  }

  const expires = ([contest]) => nextChangeIn([contest]);
  const reading = follow({ read, draw, topics: ["played", "session"], expires, signal });
  store.on(["friends"], () => among() && reading.quietly(), signal);
  await reading.now();
  fill(main, h("h1", {}, title), content);
}

const hasWon = ({ status, me }) => status === "ended" && me?.rank === 1;
const victoryIn = ({ kind }) => (kind === "daily" ? t("You won the daily box!") : t("You won the tournament!"));

function body(contest, host, ranking) {
  const facts = [
    timeOf(contest),
    plural("{count} board", "{count} boards", contest.boards),
    plural("{count} player", "{count} players", contest.players),
    ...describeRules(contest.rules),
  ];
  const link = `${location.origin}/${contest.kind === "daily" ? "daily" : `contests/${contest.id}`}`;
  const hasResult = contest.me?.rank && !nextBoard(contest);
  const summary = h(
    "div.card.summary",
    {},
    h("p", {}, lead(contest)),
    location.pathname.startsWith("/daily") && h("p.streak", {}, icon("streak"), streakOf(contest)),
    h(
      "div.actions",
      {},
      playButton(contest),
      hasResult && shareButton(t("Share my result"), () => contest.me.share, ".primary"),
      ["upcoming", "open"].includes(contest.status) && shareButton(t("Invite friends"), () => link),
    ),
    contest.status === "open" && h("small", {}, t("It closes on {time}.", { time: moment(contest.ends_at) })),
    host && h("p.host", {}, h("span", {}, t("Made by")), playerLink(host), playerMenu(host)),
  );
  return [
    contest.winners?.length > 0 && podium(contest),
    h("p.muted", {}, facts.join(" · ")),
    h("div.grid", {}, h("div", {}, summary, contest.me && results(contest)), ranking),
    h(
      "p.actions",
      {},
      h("a.button", { href: "/practice" }, t("Practise my mistakes")),
      h("a.button", { href: "/contests" }, t("Tournaments")),
    ),
  ];
}

function podium(contest) {
  return h(
    hasWon(contest) ? "div.podium.won" : "div.podium",
    {},
    h(
      "div",
      {},
      icon("victory"),
      contest.winners.map((player) => avatar(player)),
    ),
    hasWon(contest) && h("h2", {}, victoryIn(contest)),
    h("p", {}, whoWon(contest)),
  );
}

function lead(contest) {
  const { status, me, kind, rules } = contest;
  if (status === "upcoming") return t("It opens on {time}.", { time: moment(contest.starts_at) });
  if (status === "cancelled") return t("The staff cancelled this contest.");
  if (nextBoard(contest))
    return t(
      "Everyone gets the same dice, so only your choices count. You play each board once, and the lowest score wins.",
    );
  if (!me?.rank) return status === "open" ? t("You have no board left to play.") : t("This contest is over.");
  const par = me.results.reduce((sum, board) => sum + board.par, 0);
  return [
    t("You scored {total}.", me),
    againstPar(rules, me.total, par),
    status === "open" ? t("Your rank so far: {rank}.", me) : t("Your final rank: {rank}.", me),
    kind === "daily" && status === "open" ? t("A new box opens when this one closes.") : "",
  ].join(" ");
}

function results({ me, rules }) {
  const unscored = { playing: t("not finished"), cancelled: t("was cancelled"), voided: t("was voided") };
  const labels = [t("Board"), t("Score"), t("Par"), ...(isSummed(rules) ? [t("Cost")] : [])];
  const row = ({ board, match, status, score, par, lost }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, h("a", { href: `/matches/${match}` }, t("Board {board}", { board }))),
      score === null
        ? h("td", { colspan: labels.length - 1 }, unscored[status])
        : [
            h(score < par || score === 0 ? "td.good" : "td", {}, score),
            h("td", {}, par),
            isSummed(rules) && h(lost ? "td" : "td.good", {}, points(lost)),
          ],
    );
  const boards = table(labels, h("tbody", {}, me.results.map(row)), isSummed(rules) ? ".boards" : ".boards.long");
  return card(
    t("Your boards"),
    h("div.sideways", { tabindex: 0, role: "region", "aria-label": t("Your boards") }, boards),
    h("p.muted", {}, explainPar(rules)),
  );
}
