// My statistics, matches and contests.

import { contestRow, nextChangeIn } from "../contests.js";
import { card, figure, fill, h } from "../dom.js";
import { follow, pages } from "../follow.js";
import { percent, t } from "../i18n.js";
import { matchRow } from "../lists.js";
import { roundScores } from "../match/round-scores.js";
import { redraw, showAgainForAnother } from "../redraw.js";
import { api } from "../server.js";
import { store } from "../store.js";

const MOST_EVENTS = 1000;

export async function history(main, signal) {
  const [heading, content] = [h("h1", {}, t("History")), h("div")];
  const nothing = () => h("p", {}, t("You have played no match yet."), " ", h("a", { href: "/" }, t("Play")));
  showAgainForAnother(signal);
  if (!api.session) return fill(main, heading, nothing());
  const path = { id: api.session.player.id };
  const matches = pages(() => api.get("/me/matches", { query: { boards: false } }));
  const contests = pages(() => api.get("/me/contests", { query: { limit: 5 } }));
  const reading = follow({
    read: () => Promise.all([api.get("/players/{id}", { path }), matches.read(), contests.read()]),
    draw,
    topics: ["played"],
    expires: ([, , entered]) => nextChangeIn(entered.results),
    signal,
  });
  const roundsOf = roundsReader(reading.drawAgain, signal);

  function draw([profile, played, entered]) {
    const matchRows = played.results.map((match) => matchRow(store.matches.get(match.id) ?? match, roundsOf(match)));
    const contestRows = entered.results.map(contestRow);
    redraw(
      content,
      profile.stats.matches > 0 && statistics(profile),
      h(
        "div.grid",
        {},
        matchRows.length > 0 && card(t("Your matches"), h("ul.matches", {}, matchRows), matches.more(played, reading)),
        contestRows.length > 0 &&
          card(
            t("Your daily boxes and tournaments"),
            h("ul.contests", {}, contestRows),
            contests.more(entered, reading),
          ),
      ),
      matchRows.length + contestRows.length === 0 && nothing(),
    );
  }
  store.on(["matches"], reading.drawAgain, signal);
  await reading.now();
  fill(main, heading, content);
}

function statistics({ rating, stats }) {
  return [
    h(
      "dl.figures",
      {},
      figure(t("Finished matches"), stats.matches),
      figure(t("Wins"), stats.wins),
      figure(t("Boxes shut"), stats.boxes_shut),
      figure(t("Best score"), stats.best_score),
      figure(t("Average score"), stats.average_score),
      figure(t("Best choices"), stats.accuracy, percent),
      figure(t("Rating"), rating, String),
    ),
    h(
      "p.muted",
      {},
      t("Daily boxes and tournaments are not counted here."),
      " ",
      t("Scores count under the standard rules. If you resign on your turn, your open tiles are your score."),
    ),
  ];
}

/** Earlier rounds and resigned turns are only in a match's events. Those are read one match at a time. */
function roundsReader(onRead, signal) {
  const known = new Map();
  let queue = Promise.resolve();
  async function read(id) {
    const { match, events } = await api.get("/matches/{id}/record", { path: { id }, signal });
    known.set(id, roundScores(match, events));
    onRead();
  }
  return ({ id, version, round, seats, ended_at }) => {
    const hasMore = round > 1 || seats.some((seat) => seat.resigned);
    if (ended_at && hasMore && version <= MOST_EVENTS && !known.has(id)) {
      known.set(id, undefined);
      // Without its events, the row is still true.
      queue = queue.then(() => read(id)).catch(() => undefined);
    }
    return known.get(id);
  };
}
