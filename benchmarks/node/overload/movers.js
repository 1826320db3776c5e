// Players who move as the client guide says: a move keeps its key until it is acknowledged.

const { setTimeout: sleep } = require("node:timers/promises");
const { Socket, player } = require("./wire");

const PATIENCE = 3000;
const SET_UP_PATIENCE = 30_000;

/** How the attempts at one kind of thing ended, and the slowest that was answered, in seconds. */
class Tally {
  counts = {};
  slowest = 0;

  async time(attempt) {
    const began = performance.now();
    const outcome = await attempt();
    this.counts[outcome.status] = (this.counts[outcome.status] ?? 0) + 1;
    if (typeof outcome.status === "number") this.slowest = Math.max(this.slowest, (performance.now() - began) / 1000);
    return outcome;
  }
}

const nextMove = ({ turn, version, id }) => ({
  type: turn.action,
  key: `${id}:${version}`,
  body: { version, ...(turn.action === "shut" && { tiles: turn.options[0] }) },
});
const asFrame = ({ type, key, body }) => ({ type, id: "move", idempotency_key: key, ...body });

class RestMover {
  constructor(http, number, match) {
    Object.assign(this, { http, headers: player(number), match });
  }

  async open() {}

  async attempt(patience = PATIENCE) {
    const [{ type, key, body }, path] = [nextMove(this.match), `/api/v1/matches/${this.match.id}`];
    const outcome = await this.http.send("POST", `${path}/${type}`, { ...this.headers, "Idempotency-Key": key }, body, patience);
    if (outcome.status === 200) this.match = JSON.parse(outcome.body).match;
    return outcome;
  }

  /** After a 409, which means that the clock has moved the match on. */
  async catchUp() {
    const { status, body } = await this.http.send("GET", `/api/v1/matches/${this.match.id}`, this.headers, null, PATIENCE);
    if (status === 200) this.match = JSON.parse(body);
  }
}

class SocketMover {
  constructor({ port }, number, match) {
    Object.assign(this, { port, headers: player(number), match });
  }

  open(patience = SET_UP_PATIENCE) {
    this.socket = new Socket(this.port, this.headers, this.match);
    return this.socket.expect(patience);
  }

  /** Opening the socket again, after giving up on it, is part of the attempt. */
  async attempt(patience = PATIENCE) {
    const until = performance.now() + patience;
    if (!this.socket?.ready) {
      const opened = await this.open(patience);
      if (opened.status !== 200) return opened;
    }
    const outcome = await this.socket.send(asFrame(nextMove(this.match)), Math.max(1, until - performance.now()));
    if (outcome.status === 200) this.catchUp();
    return outcome;
  }

  catchUp() {
    this.match = this.socket.match;
  }
}

/** Move `pause` ms after each answer for as long as `going()`, and try a refused move again when told to. */
async function keepMoving(mover, tally, pause, going, patience) {
  while (going() && mover.match.turn) {
    const { status, wait = 0 } = await tally.time(() => mover.attempt(patience));
    if (status === 409) await mover.catchUp();
    await sleep(status === 200 ? pause : 1000 * wait);
  }
}

/** A request that prepares a measurement, and so has to succeed. */
async function prepare(http, number, path, body) {
  for (let tries = 5; ; tries--) {
    const outcome = await http.send("POST", `/api/v1${path}`, player(number), body, SET_UP_PATIENCE);
    if (outcome.status < 300) return JSON.parse(outcome.body).match;
    if (outcome.status !== 503 || !tries) throw new Error(`${path}: ${JSON.stringify(outcome)}`);
    await sleep(1000 * outcome.wait);
  }
}

/** A match in which one player moves for every seat. With eight seats it lasts a thousand moves or so. */
function longMatch(http, number, clock) {
  const seats = Array.from({ length: 8 }, (_, seat) => ({ kind: "local", name: `Seat ${seat}` }));
  return prepare(http, number, "/matches", { seats, rules: { tiles: 12, wins_needed: 5 }, ...(clock && { clock_seconds: clock }) });
}

const times = (count, work) => Promise.all(Array.from({ length: count }, (_, index) => work(index)));

module.exports = { PATIENCE, RestMover, SocketMover, Tally, asFrame, keepMoving, longMatch, nextMove, prepare, times };
