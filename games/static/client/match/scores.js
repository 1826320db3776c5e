// Everyone's score, in one line above the box.

import { seatAvatar } from "../avatars.js";
import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { labelOf, scoreOf } from "../scene.js";
import { api } from "../server.js";

export class Scores {
  element = h("ol.scores", { tabindex: 0, "aria-label": t("Scores") });
  #current;

  /** `winners` are marked. */
  draw(match, scene, winners) {
    fill(
      this.element,
      match.seats.map((seat) => chip(match, scene, seat, winners.includes(seat.seat))),
    );
    if (this.#current === scene.seat) return;
    this.#current = scene.seat;
    // Among many seats, show the one in play after the one that has just scored.
    const current = this.element.querySelector("[aria-current]");
    this.element.scrollLeft = (current.previousSibling ?? current).offsetLeft;
  }
}

function chip(match, scene, seat, hasWon) {
  const { seat: number, player } = seat;
  const [{ open, score, wins, resigned }, { name, tag }] = [scene.seats[number], labelOf(match, number)];
  const [solo, needed] = [match.seats.length === 1, match.rules.wins_needed];
  const isOut = resigned && !solo;
  const isRunning = number === scene.seat && score === null && !resigned;
  const points = score ?? (isRunning || solo ? scoreOf(match, open) : "–");
  const isLong = points > 99_999;
  const isMe = !solo && player && player === api.session?.player.id;
  return h(
    hasWon ? "li.won" : "li",
    { "aria-current": number === scene.seat && "true" },
    seatAvatar(seat),
    h("span.who", {}, isMe && h("b", {}, t("You")), h("bdi", {}, name), !isMe && tag && h("span", {}, tag)),
    h(
      "span.points",
      {},
      hasWon && h("span.star", { role: "img", "aria-label": t("Winner") }, "★"),
      isOut ? h("small", {}, t("resigned")) : h(isLong ? "b.score.long" : "b.score", {}, points),
      isRunning && !isLong && h("small", {}, t("open")),
      needed > 1 &&
        !solo &&
        h(
          "span.wins",
          { role: "img", "aria-label": t("Rounds won: {wins}", { wins }) },
          "●".repeat(wins).padEnd(needed, "○"),
        ),
    ),
  );
}
