// A match in words: each event, what has just happened, and what it waits for.

import { list, number, t } from "../i18n.js";
import { isSummed } from "../rules.js";
import { nameOf, outcome, scoreOf } from "../scene.js";
import { isMyTurn } from "../seating.js";
import { isClosed } from "./table.js";

const RECAPPED = ["turn_ended", "seat_resigned", "round_ended", "dice_reseeded"];

const totalOf = (dice) => dice.reduce((sum, die) => sum + die, 0);

/** A choice of tiles, or of how many dice to roll. */
export const describeMove = (move) => move.tiles?.join(" + ") ?? (move.dice === 1 ? t("one die") : t("two dice"));

/** What a worse choice costs, with its unit. `change` is its value less the best one's. */
export function describeCost(rules, goal, change) {
  const figure = (value) => ({ cost: number(value, { maximumSignificantDigits: 2 }) });
  if (goal !== "score")
    return t("That choice takes {cost} percentage points off the chance to win the round.", figure(-100 * change));
  return isSummed(rules)
    ? t("On average, that choice adds {cost} to the score.", figure(change))
    : t("On average, that choice leaves a higher score.");
}

/** One sentence for an event, or nothing for one that needs none or that this client does not know. */
export function sentence(match, { type, data }) {
  const name = nameOf(match, data.seat);
  switch (type) {
    case "match_started":
      return t("The match starts.");
    case "dice_rolled":
      return t("{name} rolls {total}.", { name, total: totalOf(data.dice) });
    case "tiles_shut":
      return t("{name} shuts {tiles}.", { name, tiles: data.tiles.join(" + ") });
    case "turn_ended":
      return {
        stuck: t("{name} is stuck, and scores {score}.", { name, ...data }),
        timeout: t("{name} runs out of time, and scores {score}.", { name, ...data }),
        shut_the_box: t("{name} has shut every tile.", { name }),
      }[data.reason];
    case "seat_resigned":
      return t("{name} resigns.", { name });
    case "round_ended":
      if (match.rules.wins_needed === 1 || match.seats.length === 1) return undefined;
      return t("Round {round} goes to {names}.", {
        ...data,
        names: list(data.winners.map((seat) => nameOf(match, seat))),
      });
    case "match_finished":
      return result(match);
    case "match_cancelled":
      return whyCancelled(match, data.reason);
    case "dice_reseeded":
      return t("The site was restored from a backup. Any later moves were lost.");
    case "match_voided":
      return t("This match was voided.");
  }
}

function result(match) {
  const said = outcome(match, match.result);
  if (match.seats.length > 1 || match.result.winners.length) return said;
  return `${said} ${t("Score: {score}.", { score: scoreOf(match, match.seats[0].open) })}`;
}

function whyCancelled(match, reason) {
  if (reason === "staff") return t("The staff cancelled this match.");
  if (reason === "left") return t("The match was cancelled, because a player left or declined.");
  if (reason !== "abandoned") return t("The match was cancelled.");
  if (match.contest) return t("The contest ended before this board was finished.");
  if (!match.started_at) return t("The match was cancelled, because nobody came in time.");
  return match.clock_seconds
    ? t("The match was cancelled, because the clock ran out and nobody rolled.")
    : t("The match was cancelled, because nobody moved for too long.");
}

/** How the last turn and round ended, or that the match was restored. It stays until the next roll, so that it cannot be missed. */
export function recap(match, events) {
  const since = events.slice(events.findLastIndex(({ type }) => type === "dice_rolled") + 1);
  const endings = since.filter(({ type }) => RECAPPED.includes(type));
  // Alone, the result says as much.
  return endings
    .filter(({ data }) => match.seats.length > 1 || !["stuck", "shut_the_box"].includes(data.reason))
    .map((event) => sentence(match, event))
    .filter(Boolean)
    .slice(-2)
    .join(" ");
}

/** What the match waits for, or how it ended. */
export function headline(match, events) {
  const { turn, status } = match;
  if (status === "waiting") return t("Waiting for players");
  if (status === "voided") return t("This match was voided.");
  if (status === "cancelled") return whyCancelled(match, events.findLast(isCancellation).data.reason);
  if (!turn) return result(match);
  if (isClosed(match)) return whyCancelled(match, "abandoned");
  const [name, total] = [nameOf(match, turn.seat), totalOf(turn.dice)];
  if (!isMyTurn(match)) return t("{name} is playing.", { name });
  return total
    ? t("{name}, tap tiles that add up to {total}.", { name, total })
    : t("{name}, it is your roll.", { name });
}

const isCancellation = ({ type }) => type === "match_cancelled";
