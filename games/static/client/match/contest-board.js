// What a match gains by being a contest's board: its place in the contest, its result against par, and the next board.

import { nextBoard, pathOf, playNextBoard, points, titleOf } from "../contests.js";
import { button, explain, figure, fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { api } from "../server.js";
import { isClosed } from "./table.js";

export class ContestBoard {
  #match;
  #contest;
  #readFor;
  #onRead;
  /** For when the board is over. */
  element = h("div");

  constructor(onRead) {
    this.#onRead = onRead;
  }

  get title() {
    const [{ board }, contest] = [this.#match.contest, this.#contest];
    if (!contest) return [t("Board {board}", { board })];
    const place = t("Board {board} of {boards}", { board, boards: contest.boards });
    return [h("a", { href: pathOf(contest) }, h("bdi", {}, titleOf(contest))), " · ", h("span", {}, place)];
  }

  draw(match) {
    this.#match = match;
    const state = [match.status, isClosed(match), api.session?.player.id].join();
    if (state === this.#readFor) return;
    this.#readFor = state;
    this.#read(state);
  }

  async #read(state) {
    const { id } = this.#match.contest;
    let content;
    try {
      const contest = await api.get("/contests/{id}", { path: { id } });
      if (state !== this.#readFor) return;
      this.#contest = contest;
      content = this.#result(contest);
    } catch (problem) {
      if (state !== this.#readFor) return;
      const again = button(t("Try again"), () => this.#read(state));
      const link = h("a.button", { href: `/contests/${id}` }, t("See the contest"));
      content = [h("p.error", {}, explain(problem)), h("div.actions", {}, again, link)];
    }
    fill(this.element, content);
    this.#onRead();
    if (document.activeElement === document.body)
      this.element.querySelector(".primary")?.focus({ preventScroll: true });
  }

  #result(contest) {
    const { status, me } = contest;
    const mine = me?.results.find(({ match }) => match === this.#match.id);
    if (mine?.status === "playing" && status === "open") return null;
    const isOver = status !== "open";
    const goesOn = mine && nextBoard(contest) !== null;
    const href = pathOf(contest);
    return [
      mine?.status === "finished" &&
        h(
          "dl.par",
          {},
          figure(t("Score"), mine.score, String),
          figure(t("Par"), mine.par, String),
          figure(t("Points lost"), mine.lost, points),
        ),
      mine?.status === "finished" && h("p.note.muted", {}, t("Par is what best play scores with the same dice.")),
      isOver &&
        h("p.note", {}, status === "cancelled" ? t("This contest was cancelled.") : t("This contest has ended.")),
      h(
        "div.actions",
        {},
        goesOn && button(t("Next board"), () => playNextBoard(contest, { replace: true }), ".primary"),
        goesOn || !mine
          ? h("a.button", { href }, t("See the contest"))
          : h("a.button.primary", { href }, t("See the result")),
      ),
    ];
  }
}
