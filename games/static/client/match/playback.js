// Events come in bursts, such as a whole turn by Hops. Show them one at a time, and wait where a player needs to.

import { play } from "../feel/sounds.js";
import { t } from "../i18n.js";
import { nameOf } from "../scene.js";
import { mySeats } from "../seating.js";
import { api } from "../server.js";

const STEP_MS = { dice_rolled: 800, tiles_shut: 800, turn_ended: 1400, round_ended: 2500 };
const SOUNDS = { dice_rolled: "roll", tiles_shut: "flip" };
const MOST_BEHIND = 100;
const JUST_ENDED_MS = 60_000;

export class Playback {
  match;
  events = [];
  /** How many of the events have been shown. */
  shown = 0;
  /** @type {{label: string | null} | null} Set while a step is on show. With a label, it waits for that button. */
  pause = null;
  #skipTo = 0;
  #resume = () => {};
  #draw;
  #signal;

  /** `draw` is called at each step, and when the match as it stands is reached. */
  constructor(draw, signal) {
    [this.#draw, this.#signal] = [draw, signal];
  }

  /** Takes both the socket's updates and the answers to commands. Whichever brings an event first counts. */
  hear({ match, events }) {
    const fresh = events.filter((event) => event.seq > this.events.length);
    // An answer that skips events, or is old, is left to the socket.
    if (this.events.length + fresh.length !== match.version) return;
    if (!this.match && !opensWithHops(match, events)) this.#skipTo = match.version;
    this.events.push(...fresh);
    this.match = match;
    if (!this.pause) this.#tell();
    // Play has gone on elsewhere, so stop waiting for the button.
    else if (this.pause.label && fresh.length) setTimeout(this.#resume, STEP_MS.round_ended);
  }

  /** Go on from a step that waits for its button, or skip the rest of a burst. */
  proceed() {
    if (!this.pause?.label) this.#skipTo = this.events.length;
    this.#resume();
  }

  async #tell() {
    while (this.shown < this.events.length && !this.#signal.aborted) {
      const event = this.events[this.shown++];
      const behind = this.events.length - this.shown;
      if (this.shown <= this.#skipTo || behind > MOST_BEHIND || document.hidden) continue;
      if (SOUNDS[event.type]) play(SOUNDS[event.type]);
      const label = this.#handover(event);
      const ms = label ? Infinity : this.#duration(event, behind);
      if (!ms) continue;
      this.pause = { label };
      await new Promise((resume) => {
        this.#resume = () => resume(undefined);
        if (ms < Infinity) setTimeout(resume, ms);
        this.#draw();
      });
    }
    this.pause = null;
    if (!this.#signal.aborted) this.#draw();
  }

  /**
   * The button to wait for: before a round's scores are cleared, and before the device changes hands.
   * The server's clock would not wait for it, so a match with one has none.
   */
  #handover({ type, data, seq }) {
    const [match, mine] = [this.match, mySeats(this.match)];
    if (match.clock_seconds || !match.turn) return null;
    if (mine.every((number) => match.seats.find(({ seat }) => seat === number).resigned)) return null;
    if (type === "round_ended") return t("Next round");
    if (type !== "turn_ended" || !mine.includes(data.seat)) return null;
    if (this.events.slice(seq).some((later) => later.type === "round_ended")) return null;
    const passes = mine.includes(match.turn.seat) && match.turn.seat !== data.seat;
    return passes ? t("Pass to {name}", { name: nameOf(match, match.turn.seat) }) : null;
  }

  #duration({ type, seq }, behind) {
    const isMove = type === "dice_rolled" || type === "tiles_shut";
    // The headline of the next step says as much.
    const isRepeated = isMove ? !behind : ["round_ended", "match_finished"].includes(this.events[seq]?.type);
    if (isRepeated || !STEP_MS[type]) return 0;
    // However long the burst, it leaves most of a clock to the player.
    return Math.min(STEP_MS[type], (api.timeLeft(this.match) ?? Infinity) / (4 * (behind + 4)));
  }
}

/** Whether all that has happened is Hops' first turn, which was played before this page could listen. */
function opensWithHops(match, events) {
  const isHops = (number) => match.seats.some(({ seat, kind }) => seat === number && kind === "bot");
  const moves = events.filter(({ type }) => ["dice_rolled", "turn_ended", "seat_resigned"].includes(type));
  const isNews = match.turn || api.now() - Date.parse(match.ended_at) < JUST_ENDED_MS;
  return isNews && mySeats(match).length > 0 && moves.every(({ data }) => isHops(data.seat));
}
