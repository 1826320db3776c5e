import { address, routeOf } from "./address.js";
import { Clock } from "./clock.js";
import { changeData, getData } from "./data.js";
import { checkDice } from "./dice.js";
import { followContest } from "./follow-contest.js";
import { followMatch } from "./follow-match.js";
import { followMine } from "./follow-mine.js";
import { Http } from "./http.js";
import { Problem } from "./problem.js";
import { randomHex } from "./random.js";
import { Sessions } from "./sessions.js";
import { Socket } from "./socket.js";
import { Witness } from "./witness.js";

/** @import * as T from "./types.js" */

const SIGNING_OUT = ["/auth/logout", "/me/delete"];

export class Client {
  #settings;
  #clock = new Clock();
  #http;
  #sessions;
  #witness;
  /** @type {Promise<T.Session> | undefined} */
  #becomingGuest;
  #lastHome = {};

  /** @param {T.Settings} settings */
  constructor(settings) {
    if (!/^https?:\/\/[^/]/i.test(settings?.url))
      throw new TypeError("url must be the server's, such as https://dice.example.org.");
    this.#settings = { ...settings, url: settings.url.replace(/\/+$/, "") };
    this.#http = new Http(this.#settings, this.#clock);
    this.#sessions = new Sessions(settings);
    this.#witness = new Witness(settings.diceStorage);
  }

  /**
   * @template {T.Route<"get">} R
   * @param {R} route
   * @param {T.Arguments<"get", R>} call
   * @returns {Promise<T.Answer<"get", R>>}
   */
  get(route, ...call) {
    return this.#call("GET", route, call[0]);
  }

  /**
   * A POST that takes an idempotency key. Every try has the same key, so it happens at most once.
   * @template {T.Route<"post", true>} R
   * @param {R} route
   * @param {T.Arguments<"post", R, {key?: string}>} call
   * @returns {Promise<T.Answer<"post", R>>}
   */
  command(route, ...call) {
    return this.#call("POST", route, { ...call[0], key: call[0]?.key ?? randomHex() });
  }

  /**
   * Any other POST. It is sent once.
   * @template {T.Route<"post">} R
   * @param {R} route
   * @param {T.Arguments<"post", R>} call
   * @returns {Promise<T.Answer<"post", R>>}
   */
  post(route, ...call) {
    return this.#call("POST", route, { ...call[0], key: undefined });
  }

  /**
   * It is sent once.
   * @template {T.Route<"patch", boolean>} R
   * @param {R} route
   * @param {T.Arguments<"patch", R>} call
   * @returns {Promise<T.Answer<"patch", R>>}
   */
  patch(route, ...call) {
    return this.#call("PATCH", route, { ...call[0], key: undefined });
  }

  /**
   * @template {T.Route<"put", boolean>} R
   * @param {R} route
   * @param {T.Arguments<"put", R>} call
   * @returns {Promise<T.Answer<"put", R>>}
   */
  put(route, ...call) {
    return this.#call("PUT", route, call[0]);
  }

  /**
   * @template {T.Route<"delete", boolean>} R
   * @param {R} route
   * @param {T.Arguments<"delete", R>} call
   * @returns {Promise<T.Answer<"delete", R>>}
   */
  delete(route, ...call) {
    return this.#call("DELETE", route, call[0]);
  }

  /**
   * All that an app shows at its start. If nothing has changed since the last call, the server does not send it again.
   * @param {T.CallOptions} [options]
   * @returns {Promise<T.Schemas["Home"]>}
   */
  async home(options) {
    const home = await this.#call("GET", "/me/home", { ...options, kept: this.#lastHome });
    home.app.now = new Date(this.now()).toISOString();
    return home;
  }

  /**
   * The page after this one, or null.
   * @template {{next: string | null}} Page
   * @param {Page} page
   * @param {T.CallOptions} [options]
   * @returns {Promise<Page | null>}
   */
  async next(page, options) {
    return page.next ? this.#call("GET", routeOf(page.next), options) : null;
  }

  /** Null if nobody is signed in, or the storage has not been read yet. */
  get session() {
    return this.#sessions.known ?? null;
  }

  /** Read the storage now. The first call does so by itself. */
  loadSession() {
    return this.#sessions.load();
  }

  /** @param {T.Session | null} session */
  setSession(session) {
    return this.#sessions.set(session);
  }

  /**
   * Hear of each change. `problem` is there if the server refused the token. Returns a function that stops it.
   * @param {(session: T.Session | null, problem?: Problem) => void} listener
   */
  onSession(listener) {
    return this.#sessions.listen(listener);
  }

  /**
   * The session that there is, or else a new guest's. Calls at the same time make one guest.
   * @param {T.Schemas["GuestSignIn"]} [body]
   * @returns {Promise<T.Session>}
   */
  ensureSession(body = {}) {
    const find = async () =>
      this.session ?? (await this.loadSession()) ?? this.#call("POST", "/auth/guest", { body, unlessSignedIn: true });
    this.#becomingGuest ??= find().finally(() => (this.#becomingGuest = undefined));
    return this.#becomingGuest;
  }

  /**
   * Choose one of the app's own pictures, or none. The session's player gets it too.
   * @param {string | null} avatar
   * @param {T.CallOptions} [options]
   */
  async setAvatar(avatar, options = {}) {
    const me = await this.patch("/me", { ...options, body: { avatar: avatar ?? "" } });
    const { session } = this;
    if (session?.player.id === me.id)
      await this.setSession({ ...session, player: { ...session.player, avatar: me.avatar } });
    return me;
  }

  /**
   * The player's row under this key, or null.
   * @param {string} key
   * @param {T.CallOptions} [options]
   * @returns {Promise<T.Schemas["DataRow"] | null>}
   */
  getData(key, options = {}) {
    return getData(this, key, options);
  }

  /**
   * Store what `change` makes of the value under this key. If another device writes first, it is called again.
   * @param {string} key
   * @param {(value: string | null) => string} change
   * @param {T.CallOptions} [options]
   * @returns {Promise<T.Schemas["DataRow"]>}
   */
  changeData(key, change, options = {}) {
    return changeData(this, key, change, options);
  }

  /**
   * Roll with a new nonce, unless the match has changed since.
   * @param {T.Match} match
   * @param {1 | 2} [dice]
   * @param {T.CallOptions} [options]
   * @returns {Promise<T.Outcome>}
   */
  async roll(match, dice = 2, options = {}) {
    const { id, version } = match;
    // Or the server could call the match a contest's board after this roll, and so drop the nonce.
    if (match.fairness) this.#witness.sawMatch(match);
    const nonce = randomHex();
    const outcome = await this.command("/matches/{id}/roll", {
      ...options,
      path: { id },
      body: { dice, nonce, version },
    });
    this.#witness.sentNonce(match, nonce);
    return outcome;
  }

  /**
   * Shut these tiles, unless the match has changed since.
   * @param {T.Match} match
   * @param {number[]} tiles
   * @param {T.CallOptions} [options]
   * @returns {Promise<T.Outcome>}
   */
  shut({ id, version }, tiles, options = {}) {
    return this.command("/matches/{id}/shut", { ...options, path: { id }, body: { tiles, version } });
  }

  /**
   * Check an ended match's dice, against the commitment and the nonces that this client saw during play.
   * A board is also checked against its contest's commitments.
   * @param {string | {match: T.Match, events: T.MatchEvent[]}} match Its id, or the match with all of its events.
   * @param {T.CallOptions} [options]
   */
  async checkDice(match, options = {}) {
    const record =
      typeof match === "string" ? await this.get("/matches/{id}/record", { ...options, path: { id: match } }) : match;
    // The id is part of every roll, so the server does not get to name another.
    const id = typeof match === "string" ? match.toLowerCase() : record.match.id;
    const [whole, seen] = [{ match: { ...record.match, id }, events: record.events }, await this.#witness.recall(id)];
    const board = record.match.contest;
    if (!board) return checkDice(whole, seen);
    const { commitments } = await this.#witness.recall(board.id);
    const contest = await this.get("/contests/{id}", { ...options, path: { id: board.id } });
    return checkDice({ ...whole, contest }, { ...seen, commitments });
  }

  /** The server's time, in milliseconds since 1970. */
  now() {
    return this.#clock.now();
  }

  /**
   * The milliseconds left for the move, or null if no clock is running.
   * @param {T.Match} match
   */
  timeLeft({ turn }) {
    return turn?.deadline ? Math.max(0, Date.parse(turn.deadline) - this.now()) : null;
  }

  /**
   * @param {string} id
   * @param {T.MatchHandlers} on
   * @param {{after?: number, signal?: AbortSignal}} [options] `after` is the seq of the last event that you have.
   * @returns {T.Watch}
   */
  watchMatch(id, on, { after = 0, signal } = {}) {
    const follower = followMatch(id, after, on, ({ match, now }) => {
      this.#clock.set(now);
      this.#witness.sawMatch(match);
    });
    return new Socket(this.#settings, this.#sessions, follower, on, signal);
  }

  /**
   * @param {T.MyHandlers} on
   * @param {{signal?: AbortSignal}} [options]
   * @returns {T.Watch}
   */
  watchMyMatches(on, { signal } = {}) {
    return new Socket(this.#settings, this.#sessions, followMine(this, on), on, signal);
  }

  /**
   * @param {string} id
   * @param {T.ContestHandlers} on
   * @param {{signal?: AbortSignal}} [options]
   * @returns {T.Watch}
   */
  watchContest(id, on, { signal } = {}) {
    return new Socket(this.#settings, this.#sessions, followContest(id, on), on, signal);
  }

  /**
   * @param {string} method
   * @param {string} route
   * @param {any} call A `T.Call`.
   * @returns {Promise<any>}
   */
  async #call(method, route, call = {}, mayRepeat = method === "GET") {
    const target = address(route, call);
    const token = (await this.#sessions.current())?.token;
    let answer;
    try {
      answer = await this.#http.send(method, target, token, call);
    } catch (problem) {
      if (!(problem instanceof Problem)) throw problem;
      problem.key = call.key;
      if (problem.code !== "unauthenticated" || !token) throw problem;
      await this.#sessions.forget(token, problem);
      // Much can be read without a token. Nothing is written in another player's name.
      if (mayRepeat) return this.#call(method, route, call, false);
      throw problem;
    }
    // A guest who arrives late must not replace a player who has signed in meanwhile.
    if (call.unlessSignedIn && this.session) return this.session;
    await this.#learn(route, token, answer);
    return answer;
  }

  /**
   * Keep what an answer says of the session, a match or a contest.
   * @param {string} route
   * @param {string | undefined} token The one that the call was made with.
   * @param {any} answer
   */
  async #learn(route, token, answer) {
    if (answer?.match?.fairness) this.#witness.sawMatch(answer.match);
    if (answer?.commitments) this.#witness.sawContest(answer);
    if (answer?.daily?.commitments) this.#witness.sawContest(answer.daily);
    if (route.startsWith("/auth/") && answer?.token) await this.setSession(answer);
    if (SIGNING_OUT.includes(route) && this.session?.token === token) await this.setSession(null);
  }
}
