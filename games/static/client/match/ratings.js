// How a rated match changed its players' ratings.

import { number, t } from "../i18n.js";
import { api } from "../server.js";

export class Ratings {
  /** @type {Map<string, string>} A line for each player, by their id. */
  lines = new Map();
  #readFor;
  #onRead;

  constructor(onRead) {
    this.#onRead = onRead;
  }

  /** Read them once the match has ended, and again if it is voided. After a failure, the next call tries again. */
  async follow({ id, rated, result, status }) {
    if (!rated || !result || status === this.#readFor) return;
    this.#readFor = status;
    const page = await api.get("/matches/{id}/ratings", { path: { id } }).catch(() => null);
    if (status !== this.#readFor) return;
    if (!page) return (this.#readFor = undefined);
    this.lines = new Map(page.results.map((rating) => [rating.player, line(rating)]));
    this.#onRead();
  }
}

function line({ before, after }) {
  const change = number(after - before, { signDisplay: "always" });
  return t("Rating: {before} → {after} ({change})", { before, after, change });
}
