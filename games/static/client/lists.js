// A match as a row in a list.

import { titleOf } from "./contests.js";
import { h } from "./dom.js";
import { fromNow, moment, plural, t } from "./i18n.js";
import { handleOf, playerMenu } from "./people.js";
import { describeRules } from "./rules.js";
import { outcome } from "./scene.js";
import { amAwaited, awaitedNames, isFree, isMyTurn, nameIn, personIn } from "./seating.js";
import { api } from "./server.js";
import { store } from "./store.js";

const MOST_SEATS = 4;
const MOST_CONTESTS = 200;

/**
 * A match's state, and a line for each seat. The whole row leads to the match.
 * @param {Map<number, (number | null)[]>} [rounds] Each seat's scores, if its events have been read.
 */
export function matchRow(match, rounds = undefined) {
  const id = `seats-${match.id}`;
  const shown = seatsToShow(match);
  const free = match.seats.filter(isFree).length;
  const others = match.seats.length - shown.length - free;
  const room = match.status === "waiting" && free > 0 && plural("{count} free seat", "{count} free seats", free);
  const facts = [room, timeOf(match), match.rated && t("rated"), ...describeRules(match.rules)];
  return h(
    "li.match-row",
    { "data-row": match.id },
    match.contest && boardOf(match.contest),
    h("a", { href: `/matches/${match.id}`, "aria-describedby": id }, stateOf(match)),
    h(
      "div",
      { id },
      shown.map((seat) => seatLine(match, seat, rounds?.get(seat.seat))),
    ),
    others > 0 && h("small", {}, plural("and {count} more seat", "and {count} more seats", others)),
    h("small", {}, facts.filter(Boolean).join(" · ")),
  );
}

/** A match holds only its last round's scores, which say little of a longer one. */
function lastScore(match, seat) {
  if (!match.started_at) return null;
  const isLong = match.rules.wins_needed > 1 && match.seats.length > 1;
  return [
    seat.resigned && h("small", {}, t("resigned")),
    isLong
      ? h("b", {}, plural("{count} round", "{count} rounds", seat.wins))
      : seat.score !== null && h("b", {}, seat.score),
  ];
}

function stateOf(match) {
  const names = awaitedNames(match);
  switch (match.status) {
    case "waiting":
      if (match.quick) return t("Looking for players");
      if (amAwaited(match)) return t("A seat is held for you");
      return names ? t("Waiting for {names} to accept", { names }) : t("Waiting for players");
    case "playing":
      return isMyTurn(match) ? t("Your turn") : t("Live");
    case "finished":
      return outcome(match, match.result);
    case "voided":
      return t("This match was voided.");
    default:
      return t("The match was cancelled.");
  }
}

function timeOf(match) {
  const left = isMyTurn(match) ? api.timeLeft(match) : null;
  // A row is not drawn again as the clock runs, so only a distant deadline is told from now.
  if (left !== null && left > 3_600_000) return t("Time runs out {when}", { when: fromNow(left) });
  return left === null ? moment(match.ended_at ?? match.updated_at) : t("Your clock is running");
}

/** Of a crowd: me, the winners, and then the first. */
function seatsToShow({ seats, result }) {
  const weight = (seat) =>
    2 * Number(seat.player === api.session?.player.id) + Number(result?.winners.includes(seat.seat) ?? 0);
  const kept = seats
    .filter((seat) => !isFree(seat))
    .sort((one, other) => weight(other) - weight(one))
    .slice(0, MOST_SEATS);
  return seats.filter((seat) => kept.includes(seat));
}

function seatLine(match, seat, scores) {
  const person = personIn(seat);
  const isOther = person && person.id !== api.session?.player.id;
  const hasWon = match.status === "finished" && match.result.winners.includes(seat.seat);
  const each = scores?.map((score, index) => [index > 0 && " · ", h("span", {}, score ?? "–")]);
  return [
    h(
      hasWon ? "div.seat-line.winner" : "div.seat-line",
      {},
      h("span", {}, h("bdi", {}, nameIn(match, seat)), isOther && [" ", h("small", {}, handleOf(person))]),
      h("span.row-score", {}, lastScore(match, scores?.length === 1 ? { ...seat, score: scores[0] } : seat)),
      isOther && playerMenu(person, seat.player ? match.id : undefined),
    ),
    scores?.length > 1 && h("small.each-round", {}, each),
  ];
}

/** By the contest's id. Null while it is being read, or if that failed. */
const titles = new Map();

function boardOf({ id, board }) {
  if (!titles.has(id)) {
    if (titles.size >= MOST_CONTESTS) titles.clear();
    titles.set(id, null);
    const keep = (contest) => titles.set(id, titleOf(contest)) && store.changed("matches");
    api.get("/contests/{id}", { path: { id } }).then(keep, () => null);
  }
  const title = titles.get(id);
  const words = title
    ? [h("bdi", {}, title), " · ", t("Board {board}", { board })]
    : t("Board {board} of a contest", { board });
  return h("small.board-of", {}, words);
}
