// One player's visit, step by step. They obey Retry-After, and repeat a command with its key.

const { randomUUID } = require("node:crypto");
const { setTimeout: sleep } = require("node:timers/promises");
const { gunzipSync } = require("node:zlib");
const WebSocket = require("ws");
const { Socket, player, stranger } = require("../overload/wire");

const PATIENCE = 10_000;
const BEFORE_HOME = ["/app", "/me", "/daily", "/me/matches?status=playing", "/me/challenges", "/me/friends", "/me/inbox"];

/** Repeat until it is no longer refused for now. */
async function insist(attempt, onRefusal) {
  for (;;) {
    const outcome = await attempt();
    if (outcome.status < 300) return outcome;
    if (outcome.status < 500 && outcome.status !== 429) throw new Error(`${outcome.status} ${outcome.body}`);
    onRefusal();
    await sleep(1000 * (outcome.wait ?? 1));
  }
}

const nextMove = ({ turn, version }) => ({ version, ...(turn.action === "shut" && { tiles: turn.options[0] }) });

class Visitor {
  moves = 0;
  refusals = { before: 0, after: 0 };
  #reading = [];
  #refused = () => this.refusals[this.moves ? "after" : "before"]++;

  /** A server without `home` is asked the seven calls that it replaces. */
  constructor(http, number, home) {
    Object.assign(this, { http, number, home });
  }

  async call(method, path, body, headers = player(this.number)) {
    const all = { ...headers, "Accept-Encoding": "gzip", "Accept-Language": "en" };
    const answer = await insist(() => this.http.send(method, `/api/v1${path}`, all, body, PATIENCE), this.#refused);
    const bytes = Buffer.from(answer.body, "latin1");
    return JSON.parse(bytes[0] === 0x1f ? gunzipSync(bytes) : bytes);
  }

  async command(path, body = {}, number = this.number) {
    return (await this.call("POST", path, body, { ...player(number), "Idempotency-Key": randomUUID() })).match;
  }

  signUp() {
    return this.call("POST", "/auth/guest", {}, stranger(this.number));
  }

  async openApp() {
    if (this.home) return (this.daily = (await this.call("GET", "/me/home")).daily);
    const answers = [];
    for (const path of BEFORE_HOME) answers.push(await this.call("GET", path));
    this.daily = answers[BEFORE_HOME.indexOf("/daily")];
  }

  listen() {
    const open = (resolve) => {
      this.stream = new WebSocket(`ws://127.0.0.1:${this.http.port}/ws/v1/me`, { headers: player(this.number), perMessageDeflate: false });
      this.stream.on("error", () => {}).on("close", () => resolve({ status: 503 }));
      this.stream.once("message", (frame) => {
        const { error } = JSON.parse(frame);
        this.stream.on("message", (later) => this.#hear(later));
        resolve({ status: error?.status ?? 200, wait: error?.retry_after });
      });
    };
    return insist(() => new Promise(open), this.#refused);
  }

  /** As the web client does, to keep its count of unread notices and its challenges up to date. */
  #hear(frame) {
    if (frame.toString("latin1", 9, 12) !== (this.home ? "cha" : "not")) return;
    const { what, notice } = JSON.parse(frame);
    if (what === "inbox" || notice) this.#reading.push(this.call("GET", "/me/inbox?limit=1"));
    if (what === "challenges" || notice?.type === "challenge") this.#reading.push(this.call("GET", "/me/challenges"));
  }

  async deal() {
    this.board = await this.command(`/contests/${this.daily.id}/play`);
  }

  async playBoard() {
    for (let match = this.board; match.turn; this.moves++) {
      match = await this.command(`/matches/${match.id}/${match.turn.action}`, nextMove(match));
      this.begunAt ??= performance.now();
    }
  }

  readStandings() {
    return this.call("GET", `/contests/${this.daily.id}/standings`);
  }

  readLeaderboard() {
    return this.call("GET", "/leaderboards/rating");
  }

  /** The next player is one of this one's friends. */
  async challenge() {
    const friend = (await this.call("GET", "/me/friends")).results.find(({ player }) => player.name === `player${this.number + 1}`);
    const offer = await this.command("/matches", { seats: [{ kind: "me" }, { kind: "open", for: friend.player.id }] });
    this.match = await this.command(`/matches/${offer.id}/join`, {}, this.number + 1);
  }

  async sitDown() {
    this.seats = [];
    for (const seat of [0, 1]) {
      await insist(() => (this.seats[seat] = new Socket(this.http.port, player(this.number + seat), this.match)).expect(PATIENCE), this.#refused);
    }
  }

  async playFriend() {
    for (let match = this.match; match.turn; this.moves++) {
      const [socket, frame] = [this.seats[match.turn.seat], { type: match.turn.action, id: "1", idempotency_key: randomUUID(), ...nextMove(match) }];
      await insist(() => socket.send(frame, PATIENCE), this.#refused);
      match = socket.match;
    }
  }

  leave() {
    for (const socket of [this.stream, ...(this.seats ?? [])]) socket.close();
    return Promise.all(this.#reading);
  }
}

const BOARD = [["dealing three boards", "deal"], ["playing them, over REST", "playBoard"]];
/** Each step is its name, and a method of Visitor. */
const DAILY = [["opening the player's socket", "listen"], ["reading the first screen", "openApp"], ...BOARD, ...BOARD, ...BOARD];
const VISIT = [
  ["a guest's sign-up", "signUp"],
  ...DAILY,
  ["the standings", "readStandings"],
  ["a leaderboard", "readLeaderboard"],
  ["listing friends, a challenge and its acceptance", "challenge"],
  ["opening the match's two sockets", "sitDown"],
  ["playing it, over them", "playFriend"],
];
const LEAVE = ["closing the sockets", "leave"];

module.exports = { Visitor, DAILY: [...DAILY, LEAVE], VISIT: [...VISIT, LEAVE] };
