// Measure capacity, then offer a multiple of it whatever comes back, then stop and wait for the server to recover.

const { readFileSync } = require("node:fs");
const { monitorEventLoopDelay } = require("node:perf_hooks");
const { setTimeout: sleep } = require("node:timers/promises");
const { PATIENCE, RestMover, SocketMover, Tally, keepMoving, longMatch, times } = require("./movers");
const { Connection, Http } = require("./wire");

const AT_A_TIME = 64;
const [WARM_UP, CAPACITY, RECOVERY, CLOCK] = [1500, 4000, 25_000, 5000];
const [QUICK, IN_A_ROW] = [100, 5];
const HURRIED = 20;

const residentMiB = (pid) => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`))?.[1] ?? 0) / 1024;

/** Moves a second, when each of a few clients waits for its answer. The matches take turns. */
async function closedLoop(idle, duration) {
  const began = performance.now();
  let moves = 0;
  await times(AT_A_TIME, async () => {
    while (performance.now() < began + duration && idle.length) {
      const mover = idle.shift();
      if ((await mover.attempt()).status === 200) moves += 1;
      if (mover.match.turn) idle.push(mover);
    }
  });
  return (1000 * moves) / (performance.now() - began);
}

/** Send `rate` attempts a second. A retry that is due takes the place of a new move. */
async function openLoop(idle, rate, duration) {
  const [began, tally, retries, unanswered] = [performance.now(), new Tally(), [], new Set()];
  let [slots, sent, useful] = [0, 0, 0];

  async function attempt(mover) {
    const { status, wait = 0 } = await tally.time(() => mover.attempt());
    const elapsed = performance.now() - began;
    if (status !== 200) return void setTimeout(() => retries.push(mover), 1000 * wait);
    if (elapsed > duration / 3 && elapsed <= duration) useful += 1;
    if (mover.match.turn) idle.push(mover);
  }

  for (let elapsed = 0; elapsed < duration; elapsed = performance.now() - began) {
    for (; slots < (rate * elapsed) / 1000; slots++) {
      const mover = retries.shift() ?? idle.shift();
      if (!mover) continue;
      const asking = attempt(mover).then(() => unanswered.delete(asking));
      unanswered.add(asking);
      sent += 1;
    }
    await sleep(4);
  }
  return { offered: (1000 * sent) / duration, useful: (1500 * useful) / duration, tally, settled: Promise.all(unanswered) };
}

/** Ask four times a second, each time on a new connection, as an orchestrator would. */
async function probe(port, path, going) {
  const tally = new Tally();
  while (going()) {
    const connection = new Connection(port);
    await tally.time(() => connection.send("GET", path, {}, null, PATIENCE));
    connection.close();
    await sleep(250);
  }
  return tally;
}

/** The seconds until the first of several quick moves in a row, or null if they never came. */
async function recovery(mover) {
  const began = performance.now();
  for (let quick = []; performance.now() < began + RECOVERY; await sleep(50)) {
    const sent = performance.now();
    const { status } = await mover.attempt();
    quick = status === 200 && performance.now() - sent < QUICK ? [...quick, sent] : [];
    if (quick.length === IN_A_ROW) return (quick[0] - began) / 1000;
  }
  return null;
}

/** Match N of the pool is player N's, and the players after those are free. */
module.exports = async ({ port, pid, pool, rest, factor, seconds }) => {
  const [http, Mover] = [new Http(port), rest ? RestMover : SocketMover];
  const idle = JSON.parse(readFileSync(pool)).map((match, number) => new Mover(http, number, match));
  const [unopened, free] = [idle.toReversed(), idle.length];
  await times(16, async () => {
    while (unopened.length) await unopened.pop().open();
  });
  async function newcomer(number, clock) {
    const mover = new Mover(new Http(port), free + number, await longMatch(http, free + number, clock));
    await mover.open();
    return mover;
  }
  const latecomer = await newcomer(HURRIED);
  // Opening a socket reads its match. Over REST each makes a move, so that capacity is not a cold server's.
  const unread = rest ? [...idle] : [];
  await times(16, async () => {
    while (unread.length) await unread.pop().attempt();
  });
  await closedLoop(idle, WARM_UP);
  const capacity = await closedLoop(idle, CAPACITY);

  let [loading, playing] = [true, true];
  const [hurried, hurriedMoves] = [await times(HURRIED, (number) => newcomer(number, CLOCK / 1000)), new Tally()];
  hurried.forEach((mover, number) => sleep((1000 * number) / HURRIED).then(() => keepMoving(mover, hurriedMoves, 1000, () => playing)));
  const probes = Promise.all(["/healthz", "/readyz"].map((path) => probe(port, path, () => loading)));
  const [early, stalls] = [sleep(5000).then(() => residentMiB(pid)), monitorEventLoopDelay()];
  stalls.enable();
  const { settled, ...load } = await openLoop(idle, factor * capacity, 1000 * seconds);
  loading = false;
  const [late, stall] = [residentMiB(pid), stalls.max / 1e9];

  // The hurried play on until every clock that started under the load has been beaten or has run out.
  const [recovered] = await Promise.all([recovery(latecomer), settled, sleep(CLOCK)]);
  playing = false;
  const clocks = { matches: hurried.map(({ match }) => match.id), until: Date.now() / 1000, tally: hurriedMoves };
  const [healthz, readyz] = await probes;
  return { capacity, ...load, memory: [await early, late], stall, healthz, readyz, recovered, clocks };
};
