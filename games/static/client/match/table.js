// The box of a match, and the controls for a move.

import { afterTap, Box } from "../box.js";
import { attempt, button, h, once, setText } from "../dom.js";
import { number, percent, t } from "../i18n.js";
import { fullBox } from "../scene.js";
import { amPlaying, isMyTurn } from "../seating.js";
import { api, patiently } from "../server.js";

/** A board takes no move from its contest's end, though the server cancels it a little later. */
export const isClosed = ({ contest }) => Boolean(contest) && api.now() >= Date.parse(contest.ends_at);

export class Table {
  #match;
  #scene;
  #turn = null;
  #pause = null;
  #picked = [];
  #hinted = [];
  /** @type {{dice?: number, tiles?: number[]} | null} The move that is on its way. */
  #sending = null;
  #onAnswer;
  #box;
  #rollTwo = once(t("Roll the dice"), () => this.#roll(2), ".primary");
  #rollOne = once(t("Roll one die"), () => this.#roll(1));
  #rolls = h("div.actions", { role: "group", tabindex: -1, "aria-label": t("Roll") }, this.#rollTwo, this.#rollOne);
  #shut = once("", () => this.#shutPicked(), ".primary");
  #proceed;
  #handover;
  #hasFocused = false;
  #skip;
  #onItsWay = h("p.sending", { role: "status" });
  #hint = button(t("Hint"), () => this.#askForHint());
  #advice = h("p.advice", { role: "status" });

  /**
   * `onAnswer` gets the answer to each move, and `onProceed` ends a pause.
   * `beside` is shown next to the hint, and `result` in the tray.
   */
  constructor(match, onAnswer, onProceed, beside, result) {
    this.#onAnswer = onAnswer;
    [this.#proceed, this.#skip] = [once("", onProceed, ".primary"), once(t("Skip"), onProceed, ".skip")];
    // These lie apart from the buttons that roll, so that a double tap cannot press one of each.
    this.#handover = h("div.actions", { role: "group", tabindex: -1, "aria-label": t("Go on") }, this.#proceed);
    const front = h("div.actions.front", {}, this.#shut, this.#handover, this.#onItsWay, this.#advice, result);
    this.#box = new Box(fullBox(match), (tile) => this.#pick(tile), this.#rolls, front);
    this.#box.element.tabIndex = -1;
    const under = h("div.under", {}, this.#hint, this.#skip, beside);
    const onkeydown = (event) => event.repeat && event.key === "Enter" && event.preventDefault();
    this.element = h("div.table", { onkeydown }, this.#box.element, under);
  }

  /** `live` is false for a scene on the way to the match as it is, or from its past. `pause` is the playback's. */
  draw(match, scene, live, pause) {
    const isMine = live && isMyTurn(match) && !isClosed(match);
    if (match.version !== this.#match?.version || !isMine) {
      [this.#picked, this.#hinted, this.#sending] = [[], [], null];
      setText(this.#advice, "");
    }
    [this.#match, this.#scene, this.#pause, this.#turn] = [match, scene, pause, isMine ? match.turn : null];
    this.#redraw();
  }

  #redraw() {
    const [sending, picked, pause] = [this.#sending, this.#picked, this.#pause];
    const turn = sending ? null : this.#turn;
    const fitting = turn?.options.filter((option) => picked.every((tile) => option.includes(tile))) ?? [];
    this.#rollTwo.hidden = !turn?.dice_allowed.includes(2);
    this.#rollOne.hidden = !turn?.dice_allowed.includes(1);
    this.#rolls.hidden = this.#rollTwo.hidden;
    this.#shut.hidden = !fitting.some((option) => option.length === picked.length);
    setText(this.#shut, t("Shut {tiles}", { tiles: picked.join(" + ") }));
    this.#handover.hidden = this.#proceed.hidden = !pause?.label;
    setText(this.#proceed, pause?.label ?? "");
    this.#skip.hidden = !pause || Boolean(pause.label);
    this.#hint.hidden = !this.#turn || this.#match.rated || Boolean(this.#match.contest);
    setText(this.#onItsWay, sending ? t("Sending…") : "");
    this.#box.draw({
      ...this.#scene,
      ...(sending?.dice && { dice: Array(sending.dice).fill(0) }),
      open: this.#scene.seats[this.#scene.seat].open.filter((tile) => !sending?.tiles?.includes(tile)),
      usable: fitting.flat(),
      picked: sending ? [] : picked,
      hinted: sending ? [] : this.#hinted,
    });
    this.#moveFocus(turn, pause);
  }

  /**
   * The control in use vanishes at each step. The focus moves on, but not to a button that a second Enter would press:
   * it goes to the group around that button, or to the box while there is nothing to do.
   */
  #moveFocus(turn, pause) {
    const focused = document.activeElement;
    if (!focused.matches("body, h1, .box, :disabled, [hidden], [hidden] *")) return;
    const roll = this.#hasFocused || !this.#rollOne.hidden ? this.#rolls : this.#rollTwo;
    const next = pause?.label ? this.#handover : turn && (this.#box.firstChoice ?? roll);
    const isAdrift = this.element.contains(focused) || (focused === document.body && amPlaying(this.#match));
    if (next || isAdrift) (next || this.#box.element).focus({ preventScroll: true });
    this.#hasFocused ||= Boolean(next);
  }

  #pick(tile) {
    this.#picked = afterTap(this.#picked, tile);
    this.#redraw();
  }

  #roll(dice) {
    this.#send({ dice }, () => api.roll(this.#match, dice, patiently));
  }

  #shutPicked() {
    const tiles = this.#picked;
    this.#send({ tiles }, () => api.shut(this.#match, tiles, patiently));
  }

  /** The move shows at once. It is taken back if it fails, and the socket may bring its outcome first. */
  async #send(move, call) {
    this.#sending = move;
    setText(this.#advice, "");
    this.#redraw();
    await attempt(async () => this.#onAnswer(await call()))();
    if (this.#sending !== move) return;
    this.#sending = null;
    this.#redraw();
  }

  async #askForHint() {
    const { id, version } = this.#match;
    const {
      goal,
      value,
      choices: [best],
    } = await api.get("/matches/{id}/hint", { path: { id } });
    if (this.#match.version !== version || this.#sending) return;
    const dice = best.dice === 1 ? t("Roll one die.") : t("Roll two dice.");
    const move = best.tiles ? t("Shut {tiles}.", { tiles: best.tiles.join(" + ") }) : dice;
    const worth =
      goal === "score"
        ? t("Expected score: {value}.", { value: number(value) })
        : t("Chance to win this round: {value}.", { value: percent(value) });
    setText(this.#advice, `${move} ${worth}`);
    [this.#hinted, this.#picked] = [best.tiles ?? [], []];
    this.#redraw();
  }
}
