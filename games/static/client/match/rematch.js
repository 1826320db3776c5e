// The way on from a match that has ended: offer a rematch, or answer an offer for as long as it stands.

import { button, h, setText } from "../dom.js";
import { t } from "../i18n.js";
import { redraw } from "../redraw.js";
import { nameOf } from "../scene.js";
import { amAwaited, amHost, amSeated } from "../seating.js";
import { api, command } from "../server.js";
import { store } from "../store.js";
import { enterMatch } from "./short-offer.js";

const isIn = (match) => amHost(match) || amSeated(match);

export class Rematch {
  #match;
  /** The rematch as it stands. Undefined until it is known, and null if there is none that I may see. */
  #offer = null;
  #watch;
  #signal;
  #shownFor;
  #note = h("p.note", { role: "status" });
  #actions = h("div.actions");
  element = h("div", {}, this.#note, this.#actions);

  constructor(signal) {
    this.#signal = signal;
  }

  draw(match) {
    if (match.rematch && match.rematch !== this.#match?.rematch) this.#follow(match.rematch);
    this.#match = match;
    const state = this.#state();
    const shown = `${state}:${match.rematch}:${store.blocked.size}`;
    if (shown === this.#shownFor) return;
    this.#shownFor = shown;
    const { note = "", actions } = this.#content(state);
    setText(this.#note, note);
    redraw(this.#actions, actions, state !== "offered" && h("a.button", { href: "/" }, t("New match")));
  }

  /** Nothing in this match's log tells of an offer that was withdrawn, so listen to the offer's own. */
  #follow(id) {
    const hear = (offer) => {
      if (offer?.status !== "waiting") this.#watch.close();
      this.#offer = offer;
      this.draw(this.#match);
    };
    this.#watch?.close();
    this.#offer = undefined;
    const on = { update: ({ match }) => hear(match), refused: () => hear(null) };
    this.#watch = api.watchMatch(id, on, { signal: this.#signal });
  }

  #state() {
    const [match, offer] = [this.#match, this.#offer];
    if (offer === undefined) return "none";
    if (!offer || offer.status === "cancelled") return match.result && isIn(match) ? "possible" : "none";
    if (offer.status === "waiting" && amAwaited(offer)) return "offered";
    return isIn(offer) ? "mine" : "theirs";
  }

  #content(state) {
    const { id, rematch, seats } = this.#match;
    const enter = ({ match }) => enterMatch(match, this.#signal);
    const href = `/matches/${rematch}`;
    if (state === "mine") return { actions: h("a.button.primary", { href }, t("Go to the rematch")) };
    if (state === "theirs") return { actions: h("a.button", { href }, t("Watch the rematch")) };
    if (state === "possible") {
      const offer = async () => enter(await command("/matches/{id}/rematch", { path: { id } }));
      return {
        note: this.#offer ? t("The rematch was called off.") : "",
        actions: button(seats.length === 1 ? t("Play again") : t("Rematch"), offer, ".primary"),
      };
    }
    if (state !== "offered") return {};
    const path = { id: rematch };
    const asker = this.#offer.seats.find(({ player }) => player);
    return {
      note: asker ? t("{name} wants a rematch.", { name: nameOf(this.#offer, asker.seat) }) : "",
      actions: [
        button(t("Join the rematch"), async () => enter(await command("/matches/{id}/join", { path })), ".primary"),
        button(t("Decline"), () => command("/matches/{id}/decline", { path })),
      ],
    };
  }
}
