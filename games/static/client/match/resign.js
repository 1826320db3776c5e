// Give a match up, for one seat or for everyone on this device.

import { cancelOr, confirmed, dialog } from "../dialogs.js";
import { button, choice, h } from "../dom.js";
import { t } from "../i18n.js";
import { nameOf, scoreOf } from "../scene.js";
import { mySeats } from "../seating.js";
import { command } from "../server.js";
import { isClosed } from "./table.js";

/** The seats that this browser moves for, and that are still in the match. */
export function myStandingSeats(match) {
  const mine = match.turn && !isClosed(match) ? mySeats(match) : [];
  return match.seats.filter(({ seat, resigned }) => mine.includes(seat) && !resigned).map(({ seat }) => seat);
}

/** The command's answer, or nothing if the player thought better of it. */
export async function resign(match) {
  const seats = myStandingSeats(match);
  const body = seats.length > 1 ? await askWho(match, seats) : await askWhether(match);
  return body && command("/matches/{id}/resign", { path: { id: match.id }, body });
}

async function askWhether(match) {
  const title = match.contest ? t("Resign this board?") : t("Resign this match?");
  return (await confirmed(title, cost(match), t("Resign"))) ? {} : undefined;
}

function cost(match) {
  const score = scoreOf(match, match.seats[0].open);
  if (match.contest) return t("The open tiles are scored: {score}. You cannot play this board again.", { score });
  if (match.seats.length === 1) return t("The open tiles are scored: {score}.", { score });
  return match.rated ? t("You lose, and it counts for your rating.") : t("You lose, and cannot come back to it.");
}

function askWho(match, seats) {
  const options = [...seats.map((seat) => [seat, nameOf(match, seat)]), ["", t("everyone on this device")]];
  const who = choice(t("Who resigns"), "seat", options, match.turn.seat);
  const chosen = () => who.querySelector("select").value;
  return dialog(t("Resign this match?"), (close) => [
    who,
    h("p", {}, t("Whoever resigns loses. If two or more are left, they play on.")),
    cancelOr(
      close,
      button(t("Resign"), () => close(chosen() ? { seat: Number(chosen()) } : {}), ".danger"),
    ),
  ]);
}
