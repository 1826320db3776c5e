// Hold many sockets through a restart, among them those of players who have five seconds for each move.

const { readFileSync } = require("node:fs");
const { setTimeout: sleep } = require("node:timers/promises");
const { PATIENCE, SocketMover, Tally, asFrame, nextMove, prepare, times } = require("./movers");
const { Http } = require("./wire");

const [CLOCK, RETURN, SILENCE] = [5000, 40_000, 45_000];

/** Open the socket again about a second after it is lost, or when its refusal says, and resume with `after`. */
async function stayConnected(mover, tally) {
  for (let wait = 1; ; ) {
    await mover.socket.ended;
    mover.match = mover.socket.match ?? mover.match;
    await sleep(wait * 1000 + 250 * Math.random());
    ({ wait = 1 } = await tally.time(() => mover.open(SILENCE)));
  }
}

/** Move a second after learning that it is this seat's turn. A move that was cut off goes again on the next socket. */
async function play(mover, seat, tally) {
  for (let thoughtAbout; ; await sleep(25)) {
    const { ready, match } = mover.socket;
    if (!ready || match.turn?.seat !== seat) continue;
    if (thoughtAbout === match.version) {
      const { status, wait } = await tally.time(() => mover.socket.send(asFrame(nextMove(match)), PATIENCE));
      if (typeof status === "number" && status !== 200) await sleep(1000 * wait);
    } else {
      thoughtAbout = match.version;
      await sleep(1000);
    }
  }
}

module.exports = async ({ port, pool, sockets, matches }, meanwhile) => {
  const [http, openings, moves, ids] = [new Http(port), new Tally(), new Tally(), []];
  const movers = JSON.parse(readFileSync(pool)).slice(0, sockets - 2 * matches).map((match, number) => new SocketMover(http, number, match));
  const [unopened, free] = [[...movers], movers.length];
  await times(16, async () => {
    while (unopened.length) await unopened.pop().open();
  });
  const settings = { seats: [{ kind: "me" }, { kind: "open" }], rules: { wins_needed: 5 }, visibility: "public", clock_seconds: CLOCK / 1000 };
  for (let host = free; ids.length < matches; host += 2) {
    const { id } = await prepare(http, host, "/matches", settings);
    const match = await prepare(http, host + 1, `/matches/${id}/join`, {});
    ids.push(id);
    for (const seat of [0, 1]) {
      const mover = new SocketMover(http, host + seat, match);
      await mover.open();
      movers.push(mover);
      play(mover, seat, moves);
    }
  }
  movers.forEach((mover) => stayConnected(mover, openings));
  await sleep(2000);

  await meanwhile();
  const [began, open] = [performance.now(), () => movers.filter(({ socket }) => socket.ready).length];
  while (open() < sockets && performance.now() < began + RETURN) await sleep(100);
  const [back, seconds] = [open(), (performance.now() - began) / 1000];
  await sleep(CLOCK + 1000);
  return { back, seconds, openings, clocks: { matches: ids, until: Date.now() / 1000, tally: moves } };
};
