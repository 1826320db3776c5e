// A match on either server, behind one interface: `create`, `watch`, `move`, `over` and `check`.

const assert = require("node:assert");
const { randomInt, randomUUID } = require("node:crypto");
const WebSocket = require("ws");
const { shuts } = require("./shuts");

/** Each caller has an address of its own, as the rate limiter expects of real ones. These are only ever header text. */
const address = () => ({ "X-Forwarded-For": [198, 18 + randomInt(2), randomInt(256), randomInt(256)].join(".") });
const keyed = (headers) => ({ ...headers, "Idempotency-Key": randomUUID() });

class Table {
  moves = 0;
  sockets = [];
  /** Called whenever a socket gets a move. */
  onUpdate = () => {};

  constructor(port) {
    this.port = port;
  }

  open(path, headers) {
    const options = { headers, perMessageDeflate: false, skipUTF8Validation: true };
    const socket = new WebSocket(`ws://127.0.0.1:${this.port}${path}`, options);
    socket.updates = [];
    this.sockets.push(socket);
    return socket;
  }

  /** Each socket's updates are kept as bytes, and checked once the clock has stopped. */
  async settle() {
    while (this.sockets.some((socket) => socket.updates.length < this.moves && !this.isLast(socket.updates.at(-1)))) {
      await new Promise((resume) => setTimeout(resume, 5));
    }
  }

  close() {
    this.sockets.forEach((socket) => socket.close());
  }
}

class Ours extends Table {
  static async players(http, count) {
    const players = [];
    while (players.length < count) players.push(await http.send("POST", "/api/v1/auth/guest", undefined, address()));
    return players.map(({ token }) => ({ Authorization: `Bearer ${token}`, ...address() }));
  }

  async create(http, players, rules = {}) {
    const seats = players.map((_, seat) => ({ kind: seat ? "open" : "me" }));
    this.players = players;
    ({ match: this.match } = await http.send("POST", "/api/v1/matches", { seats, rules, visibility: "public", clock_seconds: 600 }, keyed(players[0])));
    this.path = `/v1/matches/${this.match.id}`;
    for (const player of players.slice(1)) ({ match: this.match } = await http.send("POST", `/api${this.path}/join`, {}, keyed(player)));
    this.started = this.match.version;
  }

  watch(seat) {
    const socket = this.open(`/ws${this.path}`, this.players[seat] ?? address());
    return new Promise((resolve) => socket.once("message", () => resolve(socket.on("message", (frame) => this.#hear(socket, frame)))));
  }

  #hear(socket, frame) {
    const type = frame.toString("latin1", 9, 12);
    if (type === "err") throw new Error(frame);
    if (type === "upd") this.onUpdate(socket.updates.push(frame));
    if (type === "ack") this.acknowledged(JSON.parse(socket.updates.at(-1)));
  }

  /** Over `http` if it is given, and otherwise over the mover's socket. */
  async move(http) {
    const { turn, version, id } = this.match;
    const [body, key] = [{ version, ...(turn.action === "shut" && { tiles: turn.options[0] }) }, `${id}:${version}`];
    const answer = http
      ? http.send("POST", `/api${this.path}/${turn.action}`, body, { ...this.players[turn.seat], "Idempotency-Key": key })
      : new Promise((resolve) => {
          this.acknowledged = resolve;
          this.sockets[turn.seat].send(JSON.stringify({ type: turn.action, id: "", idempotency_key: key, ...body }));
        });
    this.match = (await answer).match;
    this.moves += 1;
  }

  get over() {
    return !this.match.turn;
  }

  isLast(update) {
    return update && JSON.parse(update).match.version === this.match.version;
  }

  async check(http) {
    await this.settle();
    const { events } = await http.send("GET", `/api${this.path}/record`, undefined, address());
    assert.equal(events.filter(({ type }) => type === "dice_rolled" || type === "tiles_shut").length, this.moves);
    for (const { updates } of this.sockets) {
      assert.deepEqual(updates.flatMap((update) => JSON.parse(update).events), events.slice(this.started));
    }
  }
}

/** Speaks Socket.IO's framing itself, which costs the load generator much less than its client would. */
class Peer extends Table {
  static async players(http, count) {
    return Array(count).fill(null);
  }

  async create(http) {
    ({ matchID: this.id } = await http.send("POST", "/games/box/create", { numPlayers: 2 }));
    this.credentials = [];
    for (const playerID of ["0", "1"]) {
      const joined = await http.send("POST", `/games/box/${this.id}/join`, { playerID, playerName: "Guest" });
      this.credentials.push(joined.playerCredentials);
    }
  }

  watch(seat) {
    const socket = this.open("/socket.io/?EIO=4&transport=websocket");
    const sync = ["sync", this.id, seat === undefined ? null : String(seat), this.credentials[seat]];
    return new Promise((resolve) =>
      socket.on("message", (frame) => {
        const start = frame.toString("latin1", 0, 12);
        if (start === '42/box,["upd') this.#hear(socket, frame);
        else if (start === "2") socket.send("3");
        else if (start[0] === "0") socket.send("40/box,");
        else if (start.startsWith("40")) socket.send(`42/box,${JSON.stringify(sync)}`);
        else if (start === '42/box,["syn') {
          const { state, log } = JSON.parse(frame.subarray(7))[2];
          this.state = state;
          resolve(log);
        }
      }));
  }

  #hear(socket, frame) {
    this.onUpdate(socket.updates.push(frame));
    if (socket === this.mover && socket.updates.length > this.moves) this.acknowledged(JSON.parse(frame.subarray(7))[2]);
  }

  async move() {
    const { G, ctx, _stateID } = this.state;
    const playerID = ctx.currentPlayer;
    const [type, args] = G.dice.length ? ["shut", shuts(G.open, G.dice[0] + G.dice[1]).sort((a, b) => a.length - b.length).slice(0, 1)] : ["roll", []];
    const action = { type: "MAKE_MOVE", payload: { type, args, playerID, credentials: this.credentials[playerID] } };
    this.mover = this.sockets[playerID];
    this.state = await new Promise((resolve) => {
      this.acknowledged = resolve;
      this.mover.send(`42/box,${JSON.stringify(["update", action, _stateID, this.id, playerID])}`);
    });
    this.moves += 1;
  }

  get over() {
    return Boolean(this.state.ctx.gameover);
  }

  isLast() {
    return false;
  }

  /** boardgame.io answers before it stores, so the last move may take a moment to be there. */
  async check() {
    await this.settle();
    const every = Array.from({ length: this.moves }, (_, index) => index + 1);
    for (const { updates } of this.sockets) assert.deepEqual(updates.map((update) => JSON.parse(update.subarray(7))[2]._stateID), every);
    const stored = async () => (await this.watch()).filter(({ action }) => action.type === "MAKE_MOVE").length;
    if ((await stored()) < this.moves) await new Promise((resume) => setTimeout(resume, 1000)).then(async () => assert.equal(await stored(), this.moves));
  }
}

module.exports = { address, ours: Ours, peer: Peer };
