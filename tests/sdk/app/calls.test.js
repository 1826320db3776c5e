import assert from "node:assert/strict";
import test from "node:test";
import { until } from "./driver.js";
import { AbortController, cut, json, page, phone, plain, problem, silence, standIn, TIMEOUT } from "./phone.js";

async function calling(t, replies, settings = {}) {
  const [server, device] = [await standIn(t, ...replies), await phone()];
  return { ...server, ...device, api: new device.Client({ url: server.url, ...settings }) };
}
const keys = (requests) => new Set(requests.map(({ headers }) => headers["idempotency-key"]));
const half = (response) => response.writeHead(200, { "Content-Length": 99 }).write("{", () => response.destroy());

test("a command is the same request until it is answered, and the next one has another key", async (t) => {
  const failures = [cut, half, page(502), page(200), problem(500, "server_error"), problem(503, "unavailable")];
  const { api, requests, timers } = await calling(t, [...failures, json({ fine: true })]);
  assert.equal((await api.command("/matches", { body: { clock_seconds: 15 } })).fine, true);
  assert.deepEqual(requests.map(({ body }) => body), Array(7).fill('{"clock_seconds":15}'));
  assert.match([...keys(requests)].join(), /^[0-9a-f]{32}$/);
  await api.command("/matches");
  assert.deepEqual([keys(requests).size, timers.size], [2, 0]);
});

test("a command stays with its account when another player signs in between its tries", async (t) => {
  const signIn = (response) => api.setSession({ token: "bia", player: {} }).then(() => cut(response));
  const { api, requests } = await calling(t, [signIn, json({})]);
  await api.setSession({ token: "ana", player: {} });
  await api.command("/matches");
  assert.deepEqual(requests.map(({ headers }) => headers.authorization), ["Bearer ana", "Bearer ana"]);
});

for (const [method, tries] of Object.entries({ get: 3, put: 3, delete: 3, command: 3, post: 1, patch: 1 })) {
  test(`${method} is sent ${tries} times of 3`, async (t) => {
    const { api, requests } = await calling(t, [cut], { tries: 3 });
    await assert.rejects(api[method]("/me"), { code: "unreachable", status: 0 });
    assert.equal(requests.length, tries);
  });
}

test("a refusal is thrown at once, with the whole problem", async (t) => {
  const { api, requests, Problem } = await calling(t, [problem(400, "invalid", { errors: { tiles: ["No."] } }), page(413)]);
  const error = await api.command("/matches").catch((error) => error);
  assert.ok(error instanceof Problem);
  assert.deepEqual([error.status, error.code, error.message, error.body.errors.tiles[0]], [400, "invalid", "It is invalid.", "No."]);
  await assert.rejects(api.command("/matches"), { code: "unreachable", status: 413 });
  assert.equal(requests.length, 2);
});

test("trying ends in time, and the command can be taken up again by its key", async (t) => {
  const { api, requests, pauses } = await calling(t, [page(503)], { tries: 1000 });
  const { key } = await api.command("/matches").catch((error) => error);
  assert.ok(pauses.length > 5 && pauses.reduce((sum, ms) => sum + ms) < 60_000, `${pauses}`);
  await assert.rejects(api.command("/matches", { key, tries: 1 }));
  assert.deepEqual([...keys(requests)], [key]);
});

const dates = { Date: "Mon, 01 Jan 2001 00:00:00 GMT", "Retry-After": "Mon, 01 Jan 2001 00:00:09 GMT" };
for (const [name, reply] of Object.entries({
  "Retry-After": problem(429, "rate_limited", {}, { "Retry-After": "9" }),
  retry_after: problem(503, "unavailable", { retry_after: 9 }),
  "a proxy's date": page(503, dates),
})) {
  test(`the wait is what ${name} says`, async (t) => {
    const { api, pauses } = await calling(t, [reply, json({})]);
    await api.command("/matches");
    assert.deepEqual(pauses.map((ms) => Math.floor(ms / 1000)), [9]);
  });
}

test("a wait that is too long is left to the app", async (t) => {
  const { api, requests } = await calling(t, [problem(429, "rate_limited", {}, { "Retry-After": "600" })]);
  await assert.rejects(api.get("/me"), { code: "rate_limited", retryAfter: 600 });
  assert.equal(requests.length, 1);
});

test("a command that may have been stored does not end as one that was turned away", async (t) => {
  const limited = problem(429, "rate_limited", {}, { "Retry-After": "600" });
  for (const [first, code] of [[cut, "unreachable"], [problem(500, "server_error"), "server_error"], [limited, "rate_limited"]]) {
    const { api, requests } = await calling(t, [first, limited]);
    const error = await api.command("/matches").catch((error) => error);
    assert.deepEqual([error.code, error.retryAfter, error.key], [code, 600, ...keys(requests)]);
  }
  const { api } = await calling(t, [cut, limited, cut, problem(409, "stale_version")]);
  await assert.rejects(api.get("/me"), { code: "rate_limited" });
  await assert.rejects(api.command("/matches"), { code: "stale_version" });
});

test("a try that hangs, before its answer or within it, is hung up on and made again", async (t) => {
  const { api, requests, expire } = await calling(t, [silence, (response) => response.write("{"), json({ fine: true })]);
  const answer = api.get("/me");
  for (const index of [0, 1]) {
    await until(() => requests[index]);
    expire(TIMEOUT);
    await until(() => requests[index].response.destroyed);
  }
  assert.equal((await answer).fine, true);
});

test("a call can be aborted while it is out, between its tries, and beforehand", async (t) => {
  const { api, requests, timers, pauses } = await calling(t, [silence, page(503)]);
  const [first, second] = [new AbortController(), new AbortController()];
  const out = assert.rejects(api.get("/me", { signal: first.signal }), { code: "aborted" });
  await until(() => requests.length);
  first.abort();
  await out;
  await until(() => requests[0].response.destroyed);
  pauses.push = () => queueMicrotask(() => second.abort());
  await assert.rejects(api.get("/me", { signal: second.signal }), { code: "aborted" });
  await assert.rejects(api.get("/me", { signal: second.signal }), { code: "aborted" });
  assert.deepEqual([requests.length, timers.size], [2, 0]);
});

test("values are escaped, the app is introduced, and a link's host is not followed", async (t) => {
  const next = "http://127.0.0.1:1/api/v1/matches?cursor=a%3D";
  const { api, requests } = await calling(t, [json({ next }), json({ next: null })], { language: "pt-BR", appVersion: "ios/1.4.0" });
  const first = await api.get("/invites/{code}", { path: { code: "a/b?ç" }, query: { q: "a&b c", at: 0, no: undefined } });
  assert.equal(await api.next(await api.next(first)), null);
  assert.deepEqual(requests.map(({ url }) => url), ["/api/v1/invites/a%2Fb%3F%C3%A7?q=a%26b%20c&at=0", "/api/v1/matches?cursor=a%3D"]);
  assert.deepEqual([requests[0].headers["accept-language"], requests[0].headers["x-app-version"]], ["pt-BR", "ios/1.4.0"]);
});

test("a mistake in a call is named, and nothing is sent", async (t) => {
  const { api, requests, Client } = await calling(t, [json({})]);
  assert.throws(() => new Client({ url: "localhost:8000" }), /url must be/);
  await assert.rejects(api.get("me"), /starts with a slash/);
  for (const id of [undefined, "", ".."]) await assert.rejects(api.delete("/me/devices/{id}", { path: { id } }), /needs path\.id/);
  assert.deepEqual(plain(requests), []);
});

test("the clock follows `now`, and a Date header only where that is far off", async (t) => {
  const dated = (time, body = {}) => json(body, 200, { Date: new Date(time).toUTCString() });
  const [now, later] = [Date.parse("2031-01-01T00:00:00Z"), Date.parse("2032-01-01T00:00:00Z")];
  const { api } = await calling(t, [dated(0, { now: new Date(now).toISOString() }), dated(now - 1000), dated(later)]);
  for (const earliest of [now, now, later]) {
    await api.get("/me");
    assert.ok(api.now() >= earliest && api.now() < earliest + 60_000);
  }
});

test("home sends its last ETag, and gives a copy of what it had, with the time as it is now", async (t) => {
  const tagged = (ETag, unread) => (response) =>
    response.writeHead(200, { ETag }).end(JSON.stringify({ app: { now: new Date().toISOString() }, counts: { unread } }));
  const unchanged = (response) => response.writeHead(304, { Date: "Thu, 31 Jan 2030 12:00:00 GMT" }).end();
  const { api, requests } = await calling(t, [tagged('"a"', 1), unchanged, tagged('W/"b"', 2), unchanged]);
  (await api.home()).counts.unread = 99;
  const again = await api.home();
  assert.deepEqual([again.counts.unread, again.app.now.slice(0, 16)], [1, "2030-01-31T12:00"]);
  assert.deepEqual([(await api.home()).counts.unread, (await api.home()).counts.unread], [2, 2]);
  assert.deepEqual(requests.map(({ headers }) => headers["if-none-match"]), [undefined, '"a"', '"a"', 'W/"b"']);
});
