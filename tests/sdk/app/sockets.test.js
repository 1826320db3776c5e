import assert from "node:assert/strict";
import test from "node:test";
import WebSocket from "ws";
import { until } from "./driver.js";
import { AbortController, AndroidWebSocket, json, page, phone, problem, SILENCE, standIn } from "./phone.js";

const HANDLERS = {
  update: ({ events }) => events.map(({ seq }) => seq),
  presence: ({ spectators }) => spectators,
  matches: (list) => list.map(({ id }) => id),
  match: ({ id, version }) => `${id}${version}`,
  refused: ({ code }) => code,
  other: ({ type }) => type,
  gone: String,
  notice: ({ title }) => title,
  changed: String,
  reset: () => "",
};

/** `socket(n)` is the server's end of the nth connection. `hears` waits for the handlers' next calls. */
async function watching(t, watch, ...replies) {
  const [server, device, heard] = [await standIn(t, ...replies), await phone(), []];
  const api = new device.Client({ url: server.url, appVersion: "ios/1.4.0" });
  await api.setSession({ token: "secret", player: { id: "me" } });
  const on = Object.entries(HANDLERS).map(([name, show]) => [name, (given) => heard.push(`${name} ${show(given)}`.trim())]);
  const watcher = watch(api, Object.fromEntries(on));
  t.after(watcher.close);
  const socket = (number) => until(() => server.sockets[number - 1]).then(() => server.sockets[number - 1]);
  async function hears(...expected) {
    await until(() => heard.length >= expected.length);
    assert.deepEqual(heard.splice(0), expected);
  }
  return { ...server, ...device, api, watcher, socket, hears };
}
const aMatch = (api, on) => api.watchMatch("m", on);
const myMatches = (api, on) => api.watchMyMatches(on);
const update = (version, ...seqs) => ({ type: "update", match: { id: "m", version, fairness: {} }, events: seqs.map((seq) => ({ seq, at: `${seq}` })) });
const error = (status, code, more) => ({ type: "error", error: { status, code, detail: code, ...more } });
const mine = (id, version, more) => ({ id, version, status: "playing", host: "me", seats: [], ...more });

test("an event that comes twice is passed on once, and a gap is asked for again", async (t) => {
  const { socket, hears } = await watching(t, (api, on) => api.watchMatch("m", on, { after: 1 }));
  const first = await socket(1);
  assert.deepEqual(
    [first.path, first.headers["sec-websocket-protocol"], first.headers["x-app-version"]],
    ["/ws/v1/matches/m?after=0", "bearer,secret", "ios/1.4.0"],
  );
  for (const frame of [update(2, 2), update(3, 2, 3), update(3), update(5, 5)]) first.say(frame);
  const second = await socket(2);
  assert.equal(second.path, "/ws/v1/matches/m?after=2");
  second.say(update(5, 3, 4, 5));
  await hears("update 2", "update 3", "update", "update 4,5");
});

test("frames that are unknown or broken do no harm", async (t) => {
  const { socket, hears, sockets } = await watching(t, aMatch);
  const first = await socket(1);
  for (const text of ["{", "null", "7", Buffer.from([1])]) first.send(text);
  for (const type of ["heartbeat", "fireworks", "constructor"]) first.say({ type });
  first.say({ type: "presence", online: [], spectators: 4 });
  await hears("other fireworks", "other constructor", "presence 4");
  assert.equal(sockets.length, 1);
});

test("silence is a dead connection, and a heartbeat puts that off", async (t) => {
  const { socket, timers, expire } = await watching(t, aMatch);
  const first = await socket(1);
  const [watchdog] = timers;
  first.say({ type: "heartbeat" });
  await until(() => !timers.has(watchdog));
  expire(SILENCE);
  await socket(2);
  await until(() => first.readyState === first.CLOSED);
});

for (const [status, code] of [[400, "invalid"], [403, "banned"], [404, "not_found"], [413, "too_large"]]) {
  test(`${code} is final, by its frame or by its close code alone`, async (t) => {
    const { socket, hears, timers, watcher } = await watching(t, aMatch);
    (await socket(1)).say(error(status, code));
    await hears(`refused ${code}`);
    assert.equal(timers.size, 0);
    watcher.reconnect();
    (await socket(2)).close(4000 + status);
    await hears("refused closed");
    assert.equal(timers.size, 0);
  });
}

test("every other close is resumed, after a pause that grows and that the server can set", async (t) => {
  const { socket, pauses, hears } = await watching(t, aMatch);
  const codes = [1000, 1001, 4408, 4500, 4503];
  for (const [index, code] of codes.entries()) (await socket(index + 1)).close(code);
  (await socket(6)).say(update(1, 1));
  await hears("update 1");
  (await socket(6)).terminate();
  (await socket(7)).say(error(503, "unavailable", { retry_after: 9 }));
  (await socket(8)).say(error(429, "rate_limited"));
  await socket(9);
  assert.ok(pauses[0] < 400 && pauses[4] >= 1500 && pauses[5] < 400 && pauses[6] >= 9000 && pauses[7] >= 5000, `${pauses}`);
});

test("a connection that fails with an error and no close, as Node 22's does, is tried again", async (t) => {
  const [{ Client, pauses }, { url, sockets }, connected] = [await phone(), await standIn(t), []];
  const failed = { close: () => failed.onerror({}) };
  function FailingOnce(...given) {
    if (pauses.length) return new WebSocket(...given);
    setImmediate(() => failed.onerror({}));
    return failed;
  }
  t.after(new Client({ url, WebSocket: FailingOnce }).watchMatch("m", { connected: (is) => connected.push(is) }).close);
  await until(() => sockets.length);
  assert.deepEqual([connected, pauses.length], [[false], 1]);
});

test("an abort closes the socket, even one that is still connecting, and leaves no timer", async (t) => {
  const controller = new AbortController();
  const { socket, timers, api, sockets } = await watching(t, (api, on) => api.watchMatch("m", on, { signal: controller.signal }));
  const first = await socket(1);
  controller.abort();
  api.watchMatch("m", {}, { signal: controller.signal });
  const connecting = api.watchMatch("m", {});
  await new Promise(process.nextTick);
  connecting.close();
  await api.setSession(null);
  await until(() => first.readyState === first.CLOSED);
  assert.deepEqual([timers.size, sockets.length], [0, 1]);
});

for (const [ending, left] of [["close", 0], ["reconnect", 1]]) {
  test(`on Android, a socket that was still connecting at a ${ending} is closed once it opens`, async (t) => {
    const [{ Client }, { url, sockets }, made] = [await phone(), await standIn(t), []];
    class Interrupted extends AndroidWebSocket {
      constructor(...given) {
        super(...given);
        if (made.push(this) === 1) queueMicrotask(watcher[ending]);
      }
    }
    const watcher = new Client({ url, WebSocket: Interrupted }).watchMatch("m", {});
    t.after(watcher.close);
    await until(() => sockets.length === left + 1 && made[0].native.readyState === WebSocket.CLOSED);
    await until(() => sockets.filter((socket) => socket.readyState === socket.OPEN).length === left);
  });
}

test("my matches: what changed while away is told once, even if reading it fails at first", async (t) => {
  const ended = mine("c", 9, { status: "finished" });
  const { socket, hears } = await watching(t, myMatches, page(502), page(502), page(502), json(ended), problem(404, "not_found"));
  (await socket(1)).say({ type: "matches", matches: [..."abcd"].map((id) => mine(id, 1)) });
  await hears("matches a,b,c,d");
  (await socket(1)).terminate();
  const listed = { type: "matches", matches: [mine("a", 1), mine("b", 4), mine("e", 2)] };
  (await socket(2)).say(listed);
  const third = await socket(3);
  third.say(listed);
  await hears("match b4", "match e2", "match c9", "gone d");
  const putOff = mine("a", 1, { turn: { deadline: "later" } });
  for (const match of [ended, mine("b", 3), mine("b", 4), putOff, mine("b", 5)]) third.say({ type: "match", match });
  await hears("match a1", "match b5");
});

test("a notice and a change are passed on", async (t) => {
  const { socket, hears } = await watching(t, myMatches);
  const first = await socket(1);
  for (const frame of [{ type: "matches", matches: [] }, { type: "notice", notice: { title: "Hello" } }]) first.say(frame);
  first.say({ type: "changed", what: "inbox" });
  await hears("matches", "notice Hello", "changed inbox");
});
