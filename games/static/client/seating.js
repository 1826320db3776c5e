// Who sits in a match, whom it waits for, and on what terms.

import { h } from "./dom.js";
import { duration, list, t } from "./i18n.js";
import { shownName } from "./people.js";
import { describeRules } from "./rules.js";
import { labelOf } from "./scene.js";
import { api } from "./server.js";

const isMe = (id) => Boolean(id) && id === api.session?.player.id;
const movesFor = (match, seat) => (seat.kind === "local" ? isMe(match.host) : isMe(seat.player));

/** The seats that this browser moves for. */
export const mySeats = (match) => match.seats.filter((seat) => movesFor(match, seat)).map(({ seat }) => seat);
export const amHost = (match) => isMe(match.host);
export const amSeated = (match) => match.seats.some((seat) => isMe(seat.player));
export const amAwaited = (match) => match.seats.some((seat) => isMe(seat.held_for?.id));
export const amPlaying = (match) =>
  match.status === "playing" && match.seats.some((seat) => movesFor(match, seat) && !seat.resigned);
export const isMyTurn = (match) => mySeats(match).includes(match.turn?.seat);

/** Those for whom a seat is still held. */
export const awaited = (match) => match.seats.filter((seat) => seat.held_for).map((seat) => seat.held_for);
export const awaitedNames = (match) => list(awaited(match).map(shownName));
export const isFree = (seat) => seat.kind === "open" && !seat.held_for;
export const hasFreeSeat = (match) => match.seats.some(isFree);

/** The player who has the seat or is awaited in it. Null for a bot, a local seat, a free one and the deleted. */
export function personIn(seat) {
  if (seat.deleted) return null;
  return seat.player
    ? { id: seat.player, name: seat.name, username: seat.username, avatar: seat.avatar }
    : seat.held_for;
}

export function nameIn(match, seat) {
  const { name } = labelOf(match, seat.seat);
  return seat.held_for ? t("Held for {name}", { name }) : name;
}

/** Whoever is not looking when such a match starts may lose their turn. */
export const hasShortClock = ({ clock_seconds }) => Boolean(clock_seconds) && clock_seconds < 5 * 60;

export const describeClock = (seconds) =>
  seconds ? t("{time} for each move", { time: duration(seconds) }) : t("no clock");

/** What a player agrees to by sitting down. */
export function termsOf({ rules, clock_seconds }) {
  const variants = describeRules(rules);
  const terms = [...(variants.length ? variants : [t("standard rules")]), describeClock(clock_seconds)];
  return h(
    "ul.terms",
    { "aria-label": t("Rules") },
    terms.map((term) => h("li", {}, term)),
  );
}
