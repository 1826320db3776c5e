// What can be done while a match waits for players, and what became of an offer.

import { confirmed, shareButton } from "../dialogs.js";
import { button, card, field, fill, go, h, setText } from "../dom.js";
import { bot, list, t } from "../i18n.js";
import { findOpponent, follow } from "../quick-search.js";
import { amAwaited, amHost, amSeated, awaited, hasFreeSeat, termsOf } from "../seating.js";
import { api, command } from "../server.js";
import { store } from "../store.js";

const LATEST_EVENTS = 200;

export class Lobby {
  #news = h("p.lobby-news", { role: "status" });
  #controls = h("div");
  element = h("div.lobby", {}, this.#news, this.#controls);
  #match;
  #shownFor;
  #wasSeated = false;

  constructor(onAnswer, signal) {
    this.onAnswer = onAnswer;
    this.signal = signal;
  }

  draw(match) {
    const isNew = match.version !== this.#match?.version;
    this.#match = match;
    this.#wasSeated ||= amSeated(match);
    if (match.quick) follow(match);
    else if (match.started_at) setText(this.#news, "");
    else if (isNew && match.version > 1) this.#tellNews(match).catch(() => null);

    const roles = [amHost(match), amSeated(match), amAwaited(match)];
    const state = JSON.stringify([match.status, roles, awaited(match), hasFreeSeat(match)]);
    if (state === this.#shownFor) return;
    this.#shownFor = state;
    fill(this.#controls, match.quick ? this.#search(match) : match.status === "waiting" && this.#waiting(match));
  }

  #search(match) {
    const isWaiting = match.status === "waiting";
    if (amSeated(match) && (isWaiting || match.started_at)) {
      const hint = t("Looking for an opponent. Keep this page open: leaving it stops the search.");
      return isWaiting && card(t("Quick match"), termsOf(match), h("p", {}, hint), this.#hostActions(match));
    }
    if (match.started_at && !this.#wasSeated) return null;
    const again = () => findOpponent(match.seats.length, { replace: true });
    return card(
      this.#wasSeated || !isWaiting ? t("The search has stopped") : t("Quick match"),
      termsOf(match),
      this.#wasSeated && h("p", {}, t("You were away, or left it on another device. You have lost nothing.")),
      button(t("Find an opponent"), again, ".primary"),
    );
  }

  #waiting(match) {
    const join = button(t("Take a seat"), () => this.#send("join"), ".primary");
    if (amAwaited(match)) {
      const decline = button(t("Decline"), () => this.#quit("decline"));
      return card(t("A seat is held for you"), termsOf(match), h("div.actions", {}, join, decline));
    }
    const names = list(awaited(match).map(({ name }) => name));
    const isMember = amSeated(match) || amHost(match);
    const mayJoin = !amSeated(match) && hasFreeSeat(match) && (amHost(match) || match.visibility === "public");
    return card(
      names ? t("Waiting for {names} to accept", { names }) : isMember ? t("Invite") : t("Rules"),
      termsOf(match),
      mayJoin && h("p", {}, join),
      isMember && names && h("p.muted", {}, t("They have been told. You need not wait on this page.")),
      isMember && hasFreeSeat(match) && invitation(match),
      isMember && this.#hostActions(match),
    );
  }

  #hostActions(match) {
    const isOffer = awaited(match).length > 0;
    const endsIt = amHost(match) || otherPlayers(match).length === 0;
    return h(
      "div.actions",
      {},
      (amHost(match) || match.quick) && button(t("Fill with {bot}", { bot }), () => this.#start({ fill: "normal" })),
      amHost(match) && button(t("Start now"), () => this.#start()),
      button(isOffer && endsIt ? t("Withdraw the offer") : t("Leave"), () => this.#leave(), ".danger"),
    );
  }

  async #start(body) {
    const names = list(awaited(this.#match).map(({ name }) => name));
    if (names || (!body && !otherPlayers(this.#match).length)) {
      const title = names ? t("Start without {names}?", { names }) : t("Nobody has joined yet");
      const effect = t("Nobody can join once the match has started.");
      if (!(await confirmed(title, effect, t("Start anyway"), ".primary"))) return;
    }
    // The last seat may have been taken while they thought.
    if (this.#match.status === "waiting") await this.#send("start", body);
  }

  async #leave() {
    const cancels = amHost(this.#match) && otherPlayers(this.#match).length > 0;
    const effect = t("You are the host, so this cancels it for those who are waiting.");
    if (!cancels || (await confirmed(t("Leave this match?"), effect, t("Cancel the match")))) await this.#quit("leave");
  }

  /** @param {"leave" | "decline"} name */
  async #quit(name) {
    await this.#send(name);
    store.refresh();
    if (!this.signal.aborted) go("/", { replace: true });
  }

  /** @param {"join" | "leave" | "decline" | "start"} name */
  async #send(name, body = undefined) {
    this.onAnswer(await command(`/matches/{id}/${name}`, { path: { id: this.#match.id }, body }));
  }

  /** Only the events say who declined, or that an offer was withdrawn. */
  async #tellNews(match) {
    const query = { after: Math.max(0, match.version - LATEST_EVENTS), limit: LATEST_EVENTS };
    const { results } = await api.get("/matches/{id}/events", { path: { id: match.id }, query });
    const events = /** @type {any[]} */ (results);
    const declined = events.filter(({ type }) => type === "seat_declined").map(({ data }) => data.player);
    const news = await Promise.all(declined.map(tellOfDecline));
    const [cause, end] = events.slice(-2);
    const wasLeft = end?.type === "match_cancelled" && end.data.reason === "left" && cause.type !== "seat_declined";
    if (wasLeft && awaited(match).length) news.push(t("The offer was withdrawn."));
    if (match.version === this.#match.version) setText(this.#news, news.join(" "));
  }
}

const otherPlayers = ({ seats }) => seats.filter(({ player }) => player && player !== api.session?.player.id);

async function tellOfDecline(id) {
  if (id === api.session?.player.id) return t("You declined.");
  return api.get("/players/{id}", { path: { id } }).then(
    (player) => t("{name} declined.", player),
    () => t("A player declined."),
  );
}

function invitation({ id }) {
  const element = h("div");
  async function read() {
    const { url, code } = await api.get("/matches/{id}/invite", { path: { id } });
    fill(
      element,
      field(t("Send this link to a friend"), { value: url, readonly: true, onfocus: (event) => event.target.select() }),
      h(
        "p.actions",
        {},
        shareButton(t("Share the link"), () => url, ".primary"),
        h("span", {}, t("Code: {code}", { code })),
      ),
    );
  }
  read().catch(() => fill(element, h("p", {}, button(t("Show the invite link"), read, ".primary"))));
  return element;
}
