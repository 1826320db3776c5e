// What outlives a screen. The player's socket keeps it fresh, and screens listen to the parts that they show.

import { api, connection } from "./server.js";

/** @import { Match, Schemas } from "../sdk/types.js" */
/** @typedef {"app" | "session" | "me" | "matches" | "challenges" | "unread" | "notice" | "path" | "refresh" | "ban" | "push" | "install"} Topic */

class Store extends EventTarget {
  /** @type {Schemas["AppInfo"] | null} The operator's notice, links and push key. */
  app = null;
  /** @type {Schemas["Me"] | null} Null for a visitor, and until it has been read. */
  me = null;
  /** @type {Map<string, Match>} My unfinished matches. */
  matches = new Map();
  /** @type {Match[]} Those that hold a seat for me. */
  challenges = [];
  unread = 0;
  /** @type {{reason?: string, until?: string | null} | null} Why the server refuses this player's socket. */
  ban = null;
  /** @type {string | undefined} */
  #player;
  /** @type {AbortController | undefined} */
  #following;

  /**
   * Call `listener` at each change to one of the topics, until `signal` aborts. For `notice`, it gets the new one.
   * @param {Topic[]} topics
   * @param {(detail: any) => void} listener
   * @param {AbortSignal} [signal]
   */
  on(topics, listener, signal) {
    for (const topic of topics) {
      this.addEventListener(topic, (event) => listener(/** @type {CustomEvent} */ (event).detail), { signal });
    }
  }

  /** @param {Topic} topic */
  changed(topic, detail = {}) {
    this.dispatchEvent(new CustomEvent(topic, { detail }));
  }

  start() {
    api.onSession(() => {
      this.#follow();
      this.changed("session");
    });
    // No frame tells of a rename on another device, or of a challenge that was withdrawn.
    document.addEventListener("visibilitychange", () => document.hidden || this.refresh());
    addEventListener("focus", () => this.#quietly(this.readMe()));
    this.on(["path"], () => this.#quietly(this.readMe()));
    this.#follow();
    this.#quietly(this.#readApp());
  }

  /** The `refresh` topic has screens read again what they hold themselves. */
  refresh() {
    this.changed("refresh");
    return this.#quietly(this.#readApp(), this.readMe(), this.readChallenges(), this.readUnread());
  }

  /** After a change to the account, pass its answer here. */
  async setMe(me) {
    if (!api.session || me.id !== api.session.player.id) return;
    this.me = me;
    const { id, name, username, is_guest } = me;
    await api.setSession({ ...api.session, player: { id, name, username, is_guest } });
    this.changed("me");
  }

  async readMe() {
    if (api.session) await this.setMe(await api.get("/me"));
    return this.me;
  }

  readChallenges() {
    return this.#read("challenges", async () => (await api.get("/me/challenges", { query: { limit: 100 } })).results);
  }

  readUnread() {
    return this.#read("unread", async () => (await api.get("/me/inbox", { query: { limit: 1 } })).unread);
  }

  async #readApp() {
    this.app = await api.get("/app");
    this.changed("app");
  }

  /** Of answers that overtake one another, only the last one asked for counts. */
  #asked = {};
  async #read(topic, ask) {
    if (!api.session) return;
    const [player, number] = [this.#player, (this.#asked[topic] ?? 0) + 1];
    this.#asked[topic] = number;
    const answer = await ask();
    if (player !== this.#player || number !== this.#asked[topic]) return;
    this[topic] = answer;
    this.changed(topic);
  }

  /** What fails here is read again at the next connection. */
  #quietly(...readings) {
    return Promise.allSettled(readings);
  }

  #follow() {
    if (this.#player === api.session?.player.id) return;
    this.#player = api.session?.player.id;
    this.#following?.abort();
    [this.me, this.matches, this.challenges, this.unread] = [null, new Map(), [], 0];
    for (const topic of /** @type {const} */ (["me", "matches", "challenges", "unread"])) this.changed(topic);
    this.#setBan(null);
    if (!this.#player) return;
    this.#following = new AbortController();
    const watch = api.watchMyMatches(
      {
        matches: (matches) => this.#keep(matches),
        match: (match) => this.#keep([match]),
        gone: (id) => this.matches.delete(id) && this.changed("matches"),
        notice: (notice) => this.#hear(notice),
        connected: (is) => {
          if (!is) return;
          this.#setBan(null);
          this.refresh();
        },
        refused: ({ code, body }) => code === "banned" && this.#setBan(body),
      },
      { signal: this.#following.signal },
    );
    connection.addEventListener("back", watch.reconnect, { signal: this.#following.signal });
    // Nothing tells of a ban's end.
    this.on(["path", "refresh"], () => this.ban && watch.reconnect(), this.#following.signal);
  }

  #setBan(ban) {
    this.ban = ban;
    this.changed("ban");
  }

  /** @param {Match[]} matches */
  #keep(matches) {
    for (const match of matches) {
      const isMine = match.host === this.#player || match.seats.some((seat) => seat.player === this.#player);
      if (isMine && ["waiting", "playing"].includes(match.status)) this.matches.set(match.id, match);
      else this.matches.delete(match.id);
      if (this.challenges.some(({ id }) => id === match.id)) this.#quietly(this.readChallenges());
    }
    this.changed("matches");
  }

  #hear(notice) {
    this.#quietly(this.readUnread(), notice.type === "challenge" && this.readChallenges());
    this.changed("notice", notice);
  }
}

export const store = new Store();
