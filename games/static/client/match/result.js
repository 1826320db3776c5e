// How a match ended for me: a ribbon in the box, and a celebration for a win, a shut box or a best score.

import { seatAvatar } from "../avatars.js";
import { fill, h, icon } from "../dom.js";
import { celebrate } from "../feel/moments.js";
import { play } from "../feel/sounds.js";
import { t } from "../i18n.js";
import { redraw } from "../redraw.js";
import { outcome, scoreOf } from "../scene.js";
import { mySeats } from "../seating.js";
import { api } from "../server.js";

// A win is celebrated when it is first seen, unless that is long after.
const NEWS_MS = 7 * 86_400_000;

export class Result {
  ribbon = h("div.result");
  /** For under the box. */
  best = h("p.note.badge", { role: "status" });
  /** @type {Promise<number | null> | undefined} Mine, as it was while this match was under way. */
  #bestBefore;
  #hasEnded = false;

  /** `isOver` is false until the last move has been shown. `isShown` is false while the replay is at an earlier step. */
  draw(match, events, isOver, isShown) {
    const counts = match.status === "playing" && !match.contest && mySeats(match).length > 0;
    if (counts) this.#bestBefore ??= myBestScore();
    const ending = isOver && match.status === "finished" ? endingOf(match) : null;
    redraw(
      this.ribbon,
      ending && isShown && h(`p.ribbon.ribbon-${ending.kind}`, {}, ending.faces, h("b", {}, ending.words)),
    );
    if (!ending || this.#hasEnded) return;
    this.#hasEnded = true;
    const isNews = api.now() - Date.parse(match.ended_at) < NEWS_MS;
    if (isNews && (ending.kind === "win" || ending.kind === "shut")) celebrate(ending.kind, ending.words, match.id);
    if (this.#bestBefore && ending.kind === "loss") play("loss");
    if (this.#bestBefore) this.#lookForBest(match, events);
  }

  /** The server says which scores count. A first score beats nothing. */
  async #lookForBest(match, events) {
    const [before, now] = [await this.#bestBefore, await myBestScore()];
    const mine = match.seats.find(({ player }) => player === api.session?.player.id)?.seat;
    const isFromHere = events.some(
      ({ type, data }) => type === "turn_ended" && data.seat === mine && data.score === now,
    );
    if (before === null || now >= before || !isFromHere) return;
    const words = t("Your best score yet: {score}!", { score: now });
    fill(this.best, icon("best"), words);
    celebrate("best", words, match.id);
  }
}

function myBestScore() {
  if (!api.session) return Promise.resolve(null);
  return api.get("/players/{id}", { path: { id: api.session.player.id } }).then(
    ({ stats }) => stats.best_score,
    () => null,
  );
}

/** Null for a spectator. */
function endingOf(match) {
  const [mine, { winners, reason }] = [mySeats(match), match.result];
  if (!mine.length) return null;
  if (!winners.some((seat) => mine.includes(seat))) {
    if (match.seats.length > 1) return { kind: "loss", words: winners.length ? t("You lost") : t("Nobody wins.") };
    return { kind: "score", words: t("Your score: {total}", { total: scoreOf(match, match.seats[0].open) }) };
  }
  const faces = match.seats
    .filter(({ seat }) => winners.includes(seat))
    .slice(0, 3)
    .map(seatAvatar);
  const kind = /** @type {"shut" | "win"} */ (reason === "shut_the_box" ? "shut" : "win");
  // On one device, "you" could be anyone.
  if (mine.length > 1) return { kind, faces, words: outcome(match, match.result) };
  const win = winners.length > 1 ? t("You share the win!") : t("You win!");
  return { kind, faces, words: kind === "shut" ? t("You shut the box!") : win };
}
