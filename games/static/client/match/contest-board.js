// What a match gains by being a contest's board: its place in the contest, its result against par, and the next board.

import {
  againstPar,
  boardsDone,
  explainPar,
  nextBoard,
  nextChangeIn,
  pathOf,
  playNextBoard,
  points,
  titleOf,
} from "../contests.js";
import { button, figure, h, icon } from "../dom.js";
import { celebrate } from "../feel/moments.js";
import { part } from "../follow.js";
import { plural, t } from "../i18n.js";
import { isSummed } from "../rules.js";
import { api } from "../server.js";

export class ContestBoard {
  #match;
  #contest;
  #part;

  constructor(match, onRead, signal) {
    this.#match = match;
    const draw = (contest) => {
      this.#contest = contest;
      queueMicrotask(onRead);
      return this.#result(contest);
    };
    this.#part = part(t("The contest could not be read."), {
      read: () => this.#read(),
      draw,
      topics: ["session"],
      expires: (contest) => nextChangeIn([contest]),
      signal,
    });
  }

  /** For when the board is over. */
  get element() {
    return this.#part.element;
  }

  draw(match) {
    if (match.status !== this.#match.status) this.#part.load();
    this.#match = match;
  }

  get title() {
    const [{ board }, contest] = [this.#match.contest, this.#contest];
    if (!contest) return [t("Board {board}", { board })];
    const place = t("Board {board} of {boards}", { board, boards: contest.boards });
    return [h("a", { href: pathOf(contest) }, h("bdi", {}, titleOf(contest))), " · ", h("span", {}, place)];
  }

  /** Only today's box has the streak. */
  async #read() {
    const contest = await api.get("/contests/{id}", { path: { id: this.#match.contest.id } });
    const today = pathOf(contest) === "/daily" && boardsDone(contest) === contest.boards && (await api.get("/daily"));
    return today?.id === contest.id ? today : contest;
  }

  #result(contest) {
    const { status, me, rules } = contest;
    const mine = me?.results.find(({ match }) => match === this.#match.id);
    if (mine?.status === "playing" && status === "open") return null;
    const goesOn = mine && nextBoard(contest) !== null;
    const href = pathOf(contest);
    return [
      status !== "open" &&
        h("p.note", {}, status === "cancelled" ? t("This contest was cancelled.") : t("This contest has ended.")),
      h(
        "div.actions",
        {},
        goesOn && button(t("Next board"), () => playNextBoard(contest, { replace: true }), ".primary"),
        goesOn || !mine
          ? h("a.button", { href }, t("See the contest"))
          : h("a.button.primary", { href }, t("See the result")),
      ),
      mine?.board === contest.boards && contest.streak?.days > 0 && streak(contest),
      mine?.status === "finished" && [
        h(mine.score < mine.par ? "p.note.badge" : "p.note", {}, againstPar(rules, mine.score, mine.par)),
        h(
          "dl.par",
          {},
          figure(t("Score"), mine.score, String),
          figure(t("Par"), mine.par, String),
          isSummed(rules) && figure(t("Cost"), mine.lost, points),
        ),
        h("p.note.muted", {}, explainPar(rules)),
      ],
    ];
  }
}

function streak({ id, streak: { days } }) {
  const words =
    days === 1 ? t("Your streak has begun!") : plural("{count} day in a row!", "{count} days in a row!", days);
  celebrate("streak", words, `${id} ${api.session?.player.id}`);
  return h("p.note.badge", {}, icon("streak"), words);
}
