// Claim a match from someone who has not moved for days.

import { confirmed } from "../dialogs.js";
import { button, h, setText } from "../dom.js";
import { moment, t } from "../i18n.js";
import { nameOf } from "../scene.js";
import { isMyTurn } from "../seating.js";
import { api, command } from "../server.js";
import { myStandingSeats } from "./resign.js";

const WAIT_MS = 3 * 86_400_000;

export class Claim {
  #match;
  #absence = h("p");
  #button;
  /** Shown once a claim is possible. */
  offer;
  /** Until then, says when it will be. */
  note = h("p.muted");

  constructor(onAnswer) {
    this.#button = button("", () => this.#claim(onAnswer), ".primary");
    this.offer = h("div.claim", {}, this.#absence, this.#button);
  }

  draw(match, events, live) {
    this.#match = match;
    const waits = live && myStandingSeats(match).length > 0 && !isMyTurn(match);
    const from = waits && !match.clock_seconds ? waitingSince(match, events) + WAIT_MS : null;
    this.offer.hidden = !from || api.now() < from;
    this.note.hidden = !from || !this.offer.hidden;
    if (!from) return;
    const values = { name: nameOf(match, match.turn.seat), time: moment(from) };
    const wins = match.seats.filter(({ resigned }) => !resigned).length === 2;
    const later = wins
      ? t("If {name} has not moved by {time}, you can claim the match.", values)
      : t("If {name} has not moved by {time}, you can go on without them.", values);
    setText(this.note, later);
    setText(this.#absence, t("{name} has not moved for three days.", values));
    setText(this.#button, wins ? t("Claim the match") : t("Go on without {name}", values));
  }

  async #claim(onAnswer) {
    const [{ id, version, turn }, label] = [this.#match, this.#button.textContent];
    const effect = t("It counts as if {name} had resigned.", { name: nameOf(this.#match, turn.seat) });
    if (!(await confirmed(t("Stop waiting?"), effect, label, ".primary"))) return;
    onAnswer(await command("/matches/{id}/claim", { path: { id }, body: { version } }));
  }
}

/** When the seat that is to play got its move. A resignation counts only if it passed the turn on. */
function waitingSince({ seats, round }, events) {
  const first = (round - 1) % seats.length;
  const toPlay = [...seats.slice(first), ...seats.slice(0, first)].filter(({ score }) => score === null);
  const out = new Set(seats.filter(({ resigned }) => resigned).map(({ seat }) => seat));
  const began = events.findLast(({ type, data }) => {
    if (type !== "seat_resigned") return type !== "player_merged";
    out.delete(data.seat);
    return toPlay.find(({ seat }) => !out.has(seat)).seat === data.seat;
  });
  return Date.parse(began.at);
}
