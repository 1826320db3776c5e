// Who sits at the table, and what it looks like after each event. Live play and replays both draw these scenes.

import { list, t } from "./i18n.js";
import { announceWinners, handleOf, shownName } from "./people.js";

export const fullBox = (match) => Array.from({ length: match.rules.tiles }, (_, index) => index + 1);

/** What these open tiles score if the turn ends now. */
export function scoreOf({ rules }, open) {
  return rules.scoring === "digits" ? Number(open.join("")) : open.reduce((sum, tile) => sum + tile, 0);
}

function plainName({ player, name, level, deleted, held_for }) {
  if (deleted) return t("Deleted player");
  if (level) return `${name} (${{ easy: t("easy"), normal: t("normal"), expert: t("expert") }[level]})`;
  return held_for ? shownName(held_for) : (shownName({ id: player, name }) ?? t("Free seat"));
}

/** A seat's name, and a tag if another seat has that name too. */
export function labelOf(match, number) {
  const seat = match.seats.find((seat) => seat.seat === number);
  if (!seat || (seat.kind === "open" && !seat.held_for)) return { name: t("Free seat"), tag: "" };
  const name = plainName(seat);
  const namesakes = match.seats.filter((other) => plainName(other).toLowerCase() === name.toLowerCase());
  if (namesakes.length === 1) return { name, tag: "" };
  const handle = seat.player && !seat.deleted && handleOf({ id: seat.player, username: seat.username });
  return { name, tag: handle || `#${namesakes.indexOf(seat) + 1}` };
}

export function nameOf(match, number) {
  const { name, tag } = labelOf(match, number);
  return tag ? `${name} ${tag}` : name;
}

export function outcome(match, { winners, reason }) {
  const names = winners.map((seat) => nameOf(match, seat));
  if (reason === "no_winner") return match.seats.length === 1 ? t("The box stays open.") : t("Nobody wins.");
  if (reason === "shut_the_box") return t("{names} shuts the box and wins!", { names: list(names) });
  return announceWinners(names);
}

const IN_A_ROUND = ["dice_rolled", "turn_ended", "seat_resigned", "match_cancelled"];

/** The scene after the last of the events. A scene is `{seat, dice, round, seats: {number: {open, score, …}}}`. */
export function sceneAfter(match, events) {
  const fresh = () => ({ open: fullBox(match), score: null });
  const seats = Object.fromEntries(match.seats.map(({ seat }) => [seat, { ...fresh(), wins: 0, resigned: false }]));
  const scene = { seat: match.seats[0].seat, dice: [], round: 1, seats };
  let roundEnded = false;
  // The seat whose dice lie on the table unused.
  let holder = null;
  for (const { type, data } of events) {
    // A round's scores stay until something happens in the next.
    if (roundEnded && IN_A_ROUND.includes(type)) {
      for (const seat of Object.values(seats)) Object.assign(seat, fresh());
      Object.assign(scene, { round: scene.round + 1, dice: [] });
      roundEnded = false;
    }
    const seat = seats[data.seat];
    if (type === "dice_rolled") {
      Object.assign(scene, { seat: data.seat, dice: data.dice, roll: data.roll });
      holder = data.seat;
    }
    if (type === "tiles_shut") [seat.open, holder] = [seat.open.filter((tile) => !data.tiles.includes(tile)), null];
    if (type === "turn_ended") {
      if (data.reason === "timeout" && holder !== data.seat) scene.dice = [];
      [scene.seat, seat.score, holder] = [data.seat, data.score, null];
    }
    if (type === "seat_resigned") seat.resigned = true;
    if (type === "round_ended") {
      for (const winner of data.winners) seats[winner].wins += 1;
      roundEnded = true;
    }
  }
  return scene;
}

/** The scene of a match as it stands. */
export function sceneNow(match, events) {
  const last = sceneAfter(match, events);
  const seats = Object.fromEntries(match.seats.map((seat) => [seat.seat, seat]));
  return { ...last, seats, round: match.round, ...(match.turn && { seat: match.turn.seat, dice: match.turn.dice }) };
}
