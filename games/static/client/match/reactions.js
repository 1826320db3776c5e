// Send a reaction to the table, and show those of the others.

import { seatAvatar } from "../avatars.js";
import { button, fill, h } from "../dom.js";
import { isOn } from "../feel/settings.js";
import { play } from "../feel/sounds.js";
import { t } from "../i18n.js";
import { nameOf } from "../scene.js";
import { mySeats } from "../seating.js";
import { api } from "../server.js";
import { store } from "../store.js";

const WORDS = new Map([
  ["hello", t("Hello!")],
  ["good_luck", t("Good luck!")],
  ["nice", t("Nice!")],
  ["ouch", t("Ouch!")],
  ["wow", t("Wow!")],
  ["good_game", t("Good game!")],
]);
// The server takes one in 2 s, and none from a minute after the end.
const [REST_MS, AFTER_THE_END_MS] = [2200, 58_000];
const SHOWN_MS = 3500;

export class Reactions {
  bubble = h("p.bubble", { role: "status" });
  buttons = h(
    "div.reactions",
    { role: "group", "aria-label": t("Reactions") },
    [...WORDS].map(([name, words]) => button(words, () => this.#send(name))),
  );
  #match;
  #timer;
  #restsUntil = 0;

  draw(match) {
    this.#match = match;
    const hasCompany = match.seats.some(({ player }) => player && player !== api.session?.player.id);
    const isLate = api.now() > Date.parse(match.ended_at) + AFTER_THE_END_MS;
    this.buttons.hidden = !isOn("reactions") || !mySeats(match).length || !hasCompany || isLate;
    this.buttons.setAttribute("aria-disabled", Date.now() < this.#restsUntil);
  }

  /** My own was shown as it was sent. */
  hear({ seat, reaction }) {
    const isEcho = mySeats(this.#match).includes(seat) && Date.now() < this.#restsUntil;
    const sender = this.#match.seats.find((one) => one.seat === seat);
    if (!sender || isEcho || !isOn("reactions") || !WORDS.has(reaction) || store.blocked.has(sender.player)) return;
    this.#show(sender, reaction);
    play("reaction");
  }

  async #send(reaction) {
    if (Date.now() < this.#restsUntil) return;
    this.#restsUntil = Date.now() + REST_MS;
    const { id, seats } = this.#match;
    await api.post("/matches/{id}/react", { path: { id }, body: { reaction } });
    const mine = seats.filter(({ seat }) => mySeats(this.#match).includes(seat));
    this.#show(mine.find(({ player }) => player) ?? mine[0], reaction);
  }

  #show(seat, reaction) {
    fill(
      this.bubble,
      h(
        "span",
        {},
        seatAvatar(seat),
        h("bdi", {}, nameOf(this.#match, seat.seat)),
        " ",
        h("b", {}, WORDS.get(reaction)),
      ),
    );
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => fill(this.bubble), SHOWN_MS);
  }
}
