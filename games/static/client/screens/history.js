// My statistics and matches.

import { card, figure, fill, h } from "../dom.js";
import { percent, t } from "../i18n.js";
import { lastScore, paged, scoredRow } from "../lists.js";
import { roundScores } from "../match/round-scores.js";
import { api } from "../server.js";

const MOST_EVENTS = 1000;

export async function history(main, signal) {
  const heading = h("h1", {}, t("History"));
  const nothing = h("p", {}, t("You have played no match yet."), " ", h("a", { href: "/" }, t("Play")));
  if (!api.session) return fill(main, heading, nothing);
  const [{ rating, stats }, page] = await Promise.all([
    api.get("/players/{id}", { path: { id: api.session.player.id } }),
    api.get("/me/matches"),
  ]);
  const rows = h("ul.matches");
  fill(
    main,
    heading,
    h(
      "dl.figures",
      {},
      figure(t("Matches"), stats.matches),
      figure(t("Wins"), stats.wins),
      figure(t("Boxes shut"), stats.boxes_shut),
      figure(t("Best score"), stats.best_score),
      figure(t("Average score"), stats.average_score),
      figure(t("Accuracy"), stats.accuracy, percent),
      figure(t("Rating"), rating, String),
    ),
    h(
      "p.muted",
      {},
      t("Scores count under the standard rules. If you resign on your turn, your open tiles are your score."),
    ),
    page.results.length ? card(t("Your matches"), rows, paged(page, rows, rowMaker(signal))) : nothing,
  );
}

/** Earlier rounds and resigned turns are added to the rows that have them, one match at a time. */
function rowMaker(signal) {
  let reading = Promise.resolve();
  return (match) => {
    const cells = new Map(match.seats.map((seat) => [seat.seat, h("span.row-score", {}, lastScore(match, seat))]));
    const hasMore = match.round > 1 || match.seats.some((seat) => seat.resigned);
    // Without its events, the row is still true.
    if (hasMore && match.version <= MOST_EVENTS) {
      reading = reading.then(() => addScores(match.id, cells, signal)).catch(() => undefined);
    }
    return scoredRow(match, (seat) => cells.get(seat.seat));
  };
}

async function addScores(id, cells, signal) {
  const { match, events } = await api.get("/matches/{id}/record", { path: { id }, signal });
  const scores = roundScores(match, events);
  for (const seat of match.seats) {
    const rounds = scores.get(seat.seat) ?? [];
    const each = rounds.map((score, index) => [index > 0 && " · ", h("span", {}, score ?? "–")]);
    if (match.round > 1) cells.get(seat.seat).parentNode?.after(h("small.each-round", {}, each));
    else fill(cells.get(seat.seat), lastScore(match, { ...seat, score: rounds[0] }));
  }
}
