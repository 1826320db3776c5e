// HTTP and sockets that never throw. Whatever is asked ends in an outcome: `{status, wait, body}`.
// The status is a number, "given up" or "lost", and `wait` is the seconds that a refusal asked for.

const net = require("node:net");
const WebSocket = require("ws");

const [GIVEN_UP, LOST] = [{ status: "given up" }, { status: "lost", wait: 1 }];

/** Player N has the token `playerN` and an address of their own. A stranger has only the address. */
const stranger = (number) => ({ "X-Forwarded-For": `198.18.${number >> 8}.${number & 255}` });
const player = (number) => ({ ...stranger(number), Authorization: `Bearer player${number}` });

/** A connection that carries one question at a time, and is closed if its answer takes too long. */
class Wire {
  #resolve;
  #timer;

  expect(patience) {
    this.#timer = setTimeout(() => this.close(GIVEN_UP), patience);
    return new Promise((resolve) => (this.#resolve = resolve));
  }

  settle(outcome) {
    clearTimeout(this.#timer);
    this.#resolve?.(outcome);
    this.#resolve = null;
  }

  close(outcome = LOST) {
    if (!this.closed) this.hangUp();
    this.closed = true;
    this.settle(outcome);
  }
}

class Connection extends Wire {
  #received = "";

  constructor(port) {
    super();
    this.socket = net.connect({ port, host: "127.0.0.1", noDelay: true }).setEncoding("latin1");
    this.socket.on("data", (part) => this.#read(part)).on("error", () => {}).on("close", () => this.close());
  }

  hangUp() {
    this.socket.destroy();
  }

  send(method, path, headers, body, patience) {
    const text = body ? JSON.stringify(body) : "";
    let head = `${method} ${path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: ${text.length}\r\n`;
    for (const name in headers) head += `${name}: ${headers[name]}\r\n`;
    this.socket.write(`${head}\r\n${text}`);
    return this.expect(patience);
  }

  #read(part) {
    const received = (this.#received += part);
    const start = received.indexOf("\r\n\r\n") + 4;
    if (start < 4) return;
    const head = received.slice(0, start);
    const length = /content-length: (\d+)/i.exec(head)?.[1];
    if (length ? received.length < start + Number(length) : !received.endsWith("\r\n0\r\n\r\n")) return;
    this.#received = "";
    const [status, wait] = [Number(head.slice(9, 12)), Number(/retry-after: (\d+)/i.exec(head)?.[1] ?? 1)];
    this[/connection: close/i.test(head) ? "close" : "settle"]({ status, wait, body: received.slice(start) });
  }
}

/** Kept-alive connections, as a proxy holds them: one more is opened whenever all are busy. */
class Http {
  #idle = [];

  constructor(port) {
    this.port = port;
  }

  async send(...request) {
    while (this.#idle.at(-1)?.closed) this.#idle.pop();
    const connection = this.#idle.pop() ?? new Connection(this.port);
    const outcome = await connection.send(...request);
    if (!connection.closed) this.#idle.push(connection);
    return outcome;
  }
}

/** A match's socket. Its first update answers `expect`, and an ack or an error answers `send`. */
class Socket extends Wire {
  ready = false;
  #update;
  #match;

  constructor(port, headers, { id, version }) {
    super();
    const options = { headers, perMessageDeflate: false, skipUTF8Validation: true };
    this.socket = new WebSocket(`ws://127.0.0.1:${port}/ws/v1/matches/${id}?after=${version}`, options);
    this.socket.on("message", (frame) => this.#hear(frame)).on("error", () => {});
    this.ended = new Promise((resolve) => this.socket.on("close", () => resolve(this.close())));
  }

  hangUp() {
    this.ready = false;
    this.socket.terminate();
  }

  send(frame, patience) {
    this.socket.send(JSON.stringify(frame));
    return this.expect(patience);
  }

  get match() {
    return (this.#match ??= this.#update && JSON.parse(this.#update).match);
  }

  #hear(frame) {
    const type = frame.toString("latin1", 9, 12);
    if (this.closed) return;
    if (type === "upd") [this.#update, this.#match] = [frame, null];
    if (type === "ack" || (type === "upd" && !this.ready)) {
      this.ready = true;
      this.settle({ status: 200 });
    } else if (type === "err") {
      // An error that answers no command is the server's reason for closing.
      const { id, error } = JSON.parse(frame);
      this[id ? "settle" : "close"]({ status: error.status, wait: error.retry_after ?? 1 });
    }
  }
}

module.exports = { Connection, Http, Socket, player, stranger };
