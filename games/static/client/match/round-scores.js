// Every round's scores, which only a match's events hold.

import { sceneAfter, scoreOf } from "../scene.js";

/**
 * For each seat's number, its score in each round: null if it had no turn. As in the statistics, a seat that resigns
 * on its turn scores its open tiles.
 * @returns {Map<number, (number | null)[]>}
 */
export function roundScores(match, events) {
  const { seats, round: rounds } = match;
  const scores = new Map(seats.map(({ seat }) => [seat, Array(rounds).fill(null)]));
  const resigned = new Set();
  let round = 0;

  function seatToPlay() {
    const order = seats.map((_, index) => seats[(index + round) % seats.length].seat);
    return order.find((seat) => !resigned.has(seat) && scores.get(seat)[round] === null);
  }

  for (const [index, { type, data, at }] of events.entries()) {
    if (type === "turn_ended") scores.get(data.seat)[round] = data.score;
    if (type === "round_ended") round += 1;
    if (type !== "seat_resigned") continue;
    // A turn that only passed to the seat within the same resignation was never played.
    const wasPlayed = events[index - 1].type !== type || events[index - 1].at !== at;
    if (wasPlayed && data.seat === seatToPlay()) {
      const { open } = sceneAfter(match, events.slice(0, index + 1)).seats[data.seat];
      scores.get(data.seat)[round] = scoreOf(match, open);
    }
    resigned.add(data.seat);
  }
  return scores;
}
