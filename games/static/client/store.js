// What outlives a screen. The player's socket keeps it fresh, and screens listen to the parts that they show.

import { everyRow } from "./every-row.js";
import { api, connection } from "./server.js";

/** @import { Match, Schemas } from "../sdk/types.js" */
/** @typedef {"app" | "session" | "me" | "matches" | "played" | "challenges" | "friends" | "blocked" | "data" | "unread" | "notice" | "path" | "refresh" | "ban" | "push" | "install" | "settings" | "second" | "minute"} Topic */

const SOCKET_WAIT_MS = 1000;
const allChallenges = async () => (await api.get("/me/challenges", { query: { limit: 100 } })).results;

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
  /** @type {Set<string>} The ids of the players whom I have blocked. */
  blocked = new Set();
  /** @type {{reason?: string, until?: string | null} | null} Why the server refuses this player's socket. */
  ban = null;
  /** @type {string | undefined} */
  #player;
  /** @type {AbortController | undefined} */
  #following;
  /** @type {Promise<Schemas["Home"] | undefined> | undefined} While it is being read. */
  #home;
  #meAskedAt = 0;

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
    // A hidden page's socket may have died unnoticed, and no frame tells of the operator's notice.
    document.addEventListener("visibilitychange", () => document.hidden || this.refresh());
    setInterval(() => this.changed("second"), 1000);
    setInterval(() => this.changed("minute"), 60_000);
    this.#follow();
    if (!this.#player) this.#quietly(this.#readApp());
  }

  /** The `refresh` topic has screens read again what they hold themselves. */
  refresh() {
    const reading = api.session ? this.#readHome() : this.#readApp();
    this.changed("refresh");
    return this.#quietly(reading);
  }

  /** After a change to the account, pass its answer here. One that was asked for earlier cannot replace it. */
  async setMe(me, askedAt = performance.now()) {
    if (!api.session || me.id !== api.session.player.id || askedAt < this.#meAskedAt) return;
    this.#meAskedAt = askedAt;
    this.me = me;
    const { id, name, username, is_guest, avatar } = me;
    await api.setSession({ ...api.session, player: { id, name, username, is_guest, avatar } });
    this.changed("me");
  }

  async readMe() {
    const askedAt = performance.now();
    if (api.session) await this.setMe(await api.get("/me"), askedAt);
    return this.me;
  }

  readChallenges() {
    return this.#read("challenges", allChallenges);
  }

  readUnread() {
    return this.#read("unread", async () => (await api.get("/me/inbox", { query: { limit: 1 } })).unread);
  }

  /** It comes with the rest, if that is being read. */
  async readDaily() {
    return (await this.#home)?.daily ?? api.get("/daily");
  }

  readBlocked() {
    return this.#read("blocked", async () => new Set((await everyRow("/me/blocks")).map(({ id }) => id)));
  }

  async #readApp() {
    this.#setApp(await api.get("/app"));
  }

  #setApp(app) {
    this.app = app;
    this.changed("app");
  }

  async #readHome(after = Promise.resolve()) {
    const [askedAt, reading] = [performance.now(), after.then(() => api.home())];
    const settled = reading.catch(() => undefined);
    this.#home = settled;
    const parts = this.#quietly(
      this.#read("challenges", async () => {
        const home = await settled;
        return home && home.counts.challenges === home.challenges.length ? home.challenges : allChallenges();
      }),
      this.#read("unread", async () => (await reading).counts.unread),
      this.readBlocked(),
    );
    const home = await settled;
    if (this.#home === settled) this.#home = undefined;
    // A banned player has no home, and can still read these.
    if (!home) return this.#quietly(this.#readApp(), this.readMe(), this.readUnread(), parts);
    this.#setApp(home.app);
    await this.#quietly(this.setMe(home.me, askedAt), parts);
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
    [this.me, this.matches, this.challenges, this.unread, this.blocked] = [null, new Map(), [], 0, new Set()];
    for (const topic of /** @type {const} */ (["me", "matches", "challenges", "unread"])) this.changed(topic);
    this.#setBan(null);
    this.#home = undefined;
    if (!this.#player) return;
    // Home is read once the socket is open, or it would have to be read again for what changed in between.
    let [isWaiting, stopWaiting] = [true, () => {}];
    const waited = new Promise((resolve) => {
      stopWaiting = () => resolve((isWaiting = false));
    });
    setTimeout(stopWaiting, SOCKET_WAIT_MS);
    this.#quietly(this.#readHome(waited));
    this.#following = new AbortController();
    const watch = api.watchMyMatches(
      {
        matches: (matches) => this.#keep(matches),
        match: (match) => this.#hear(match),
        gone: (id) => this.matches.delete(id) && this.changed("matches"),
        notice: (notice) => this.changed("notice", notice),
        changed: (what) => this.#quietly(this.#readAgain(what)),
        connected: (is) => {
          const isFirst = isWaiting;
          stopWaiting();
          if (!is) return;
          this.#setBan(null);
          isFirst ? this.changed("refresh") : this.refresh();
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

  /** The topic `played` is for a match of mine that has begun or ended, and leaves out its moves. */
  #hear(match) {
    const isNews = this.matches.get(match.id)?.status !== match.status;
    this.#keep([match]);
    if (isNews) this.changed("played");
  }

  /** @param {Match[]} matches */
  #keep(matches) {
    for (const match of matches) {
      const isMine = match.host === this.#player || match.seats.some((seat) => seat.player === this.#player);
      if (isMine && ["waiting", "playing"].includes(match.status)) this.matches.set(match.id, match);
      else this.matches.delete(match.id);
    }
    this.changed("matches");
  }

  #readAgain(what) {
    if (what === "me") return this.readMe();
    if (what === "challenges") return this.readChallenges();
    if (what === "inbox") return this.readUnread();
    this.changed(what);
    if (what === "friends") return this.readBlocked();
  }
}

export const store = new Store();
