// What can be done while a match waits for players, and what became of an offer.

import { confirmed, shareButton } from "../dialogs.js";
import { button, card, field, fill, go, h, setText } from "../dom.js";
import { bot, duration, t } from "../i18n.js";
import { haveName } from "../introduction.js";
import { findOpponent, follow } from "../quick-search.js";
import { amAwaited, amHost, amSeated, awaited, awaitedNames, hasFreeSeat, hasShortClock, termsOf } from "../seating.js";
import { api, command } from "../server.js";
import { store } from "../store.js";
import { enterMatch, followOffer, isShortOffer, wasWithdrawnHere } from "./short-offer.js";

const LATEST_EVENTS = 200;

export class Lobby {
  #news = h("p.lobby-news", { role: "status" });
  #controls = h("div");
  element = h("div.lobby", {}, this.#news, this.#controls);
  #match;
  #shownFor;
  /** The id of the player who has had a seat while this page was open. */
  #sitter;

  constructor(onAnswer, signal) {
    this.onAnswer = onAnswer;
    this.signal = signal;
  }

  draw(match) {
    const isNew = match.version !== this.#match?.version;
    this.#match = match;
    if (amSeated(match)) this.#sitter = api.session.player.id;
    followOffer(match);
    if (match.quick) follow(match);
    else if (match.started_at) setText(this.#news, "");
    else if (isNew && match.version > 1) this.#tellNews(match).catch(() => null);

    const roles = [amHost(match), amSeated(match), amAwaited(match), api.session?.player.id];
    const state = JSON.stringify([match.status, roles, awaitedNames(match), hasFreeSeat(match)]);
    if (state === this.#shownFor) return;
    this.#shownFor = state;
    fill(this.#controls, this.#content(match));
  }

  /** A device that is signed out has not left: its player's match goes on. */
  get #wasSeated() {
    return Boolean(this.#sitter) && this.#sitter === api.session?.player.id;
  }

  #content(match) {
    if (match.quick) return this.#search(match);
    if (match.status === "waiting") return this.#waiting(match);
    return (
      match.status === "cancelled" &&
      !match.started_at &&
      awaited(match).length > 0 &&
      wasWithdrawnHere(match) &&
      offerAgain(match, this.signal)
    );
  }

  #search(match) {
    const isWaiting = match.status === "waiting";
    if (amSeated(match) && (isWaiting || match.started_at)) {
      const hint = t("Looking for an opponent. Keep this page open: leaving it stops the search.");
      return isWaiting && card(t("Quick match"), termsOf(match), h("p", {}, hint), this.#hostActions(match));
    }
    const wasSeated = this.#wasSeated;
    if (match.started_at && !wasSeated) return null;
    const again = () => findOpponent(match.seats.length, { replace: true });
    return card(
      wasSeated || !isWaiting ? t("The search has stopped") : t("Quick match"),
      termsOf(match),
      wasSeated && h("p", {}, t("You were away, or left it on another device. You have lost nothing.")),
      button(t("Find an opponent"), again, ".primary"),
    );
  }

  #waiting(match) {
    const code = sessionStorage.getItem(`invite:${match.id}`);
    const join = button(t("Take a seat"), () => this.#join(code), ".primary");
    if (amAwaited(match)) {
      const decline = button(t("Decline"), () => this.#quit("decline"));
      return card(t("A seat is held for you"), termsOf(match), h("div.actions", {}, join, decline));
    }
    if (this.#wasSeated && !amSeated(match) && !amHost(match)) {
      return card(t("You no longer have a seat here"), h("a.button.primary", { href: "/" }, t("New match")));
    }
    const names = awaitedNames(match);
    const isMember = amSeated(match) || amHost(match);
    const mayJoin = !amSeated(match) && hasFreeSeat(match) && (amHost(match) || code || match.visibility === "public");
    return card(
      names ? t("Waiting for {names} to accept", { names }) : isMember ? t("Invite") : t("Rules"),
      termsOf(match),
      mayJoin && h("p", {}, join),
      isMember && advice(match),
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

  /** `code` is that of an invite from which the player came to watch. */
  async #join(code) {
    if (!(await haveName())) return;
    if (code) this.onAnswer(await command("/invites/{code}/join", { path: { code } }));
    else await this.#send("join");
  }

  async #start(body) {
    const names = awaitedNames(this.#match);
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
    if (wasLeft && awaited(match).length && !wasWithdrawnHere(match)) news.push(t("The offer was withdrawn."));
    if (match.version === this.#match.version) setText(this.#news, news.join(" "));
  }
}

const otherPlayers = ({ seats }) => seats.filter(({ player }) => player && player !== api.session?.player.id);

function advice(match) {
  if (isShortOffer(match)) {
    return h(
      "p.stay",
      {},
      t("Stay on this page: your clock can start at any moment. If you leave, your seat is given up."),
    );
  }
  if (hasShortClock(match)) {
    return h(
      "p.stay",
      {},
      t("Stay close: the match starts when the last seat is taken, and your clock runs even if you are away."),
    );
  }
  const told = awaited(match).length > 0 && t("They have been told. You need not wait on this page.");
  const clock =
    match.clock_seconds && t("Once it starts, you have {time} for each move.", { time: duration(match.clock_seconds) });
  return told && h("p.muted", {}, told, " ", clock);
}

function offerAgain(match, signal) {
  async function again() {
    if (!match.rematch_of) return go(`/new?for=${awaited(match)[0].id}`, { replace: true });
    const offer = await command("/matches/{id}/rematch", { path: { id: match.rematch_of } });
    enterMatch(offer.match, signal, { replace: true });
  }
  return h(
    "div.card",
    {},
    h(
      "p",
      {},
      t("You left this page, so the offer was withdrawn before your clock could start. You have lost nothing."),
    ),
    button(t("Offer it again"), again, ".primary"),
  );
}

async function tellOfDecline(id) {
  // A block declines for a player too.
  if (id === api.session?.player.id) return t("That offer is no longer open.");
  if (store.blocked.has(id)) return "";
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
