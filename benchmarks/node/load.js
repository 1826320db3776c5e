// The load generator: `node load.js '{"job": …, "server": "ours" | "peer", "port": …, "pid": …}'` prints its result as JSON.

const { setTimeout: sleep } = require("node:timers/promises");
const clients = require("./clients");
const { Connection } = require("./http");
const { cpuMs, residentKiB } = require("./process");

const AT_A_TIME = 32;
const { job, server, port, pid, ...options } = JSON.parse(process.argv[2]);
const Table = clients[server];

const cut = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];

/** Run `work(http, lane)` in each of 32 lanes at once. */
async function inLanes(work) {
  await Promise.all(Array.from({ length: AT_A_TIME }, async (_, lane) => {
    const http = new Connection(port);
    await work(http, lane);
    http.close();
  }));
}

/** A started match, with each of its players connected. */
async function setUp(http, players, rules) {
  const table = new Table(port);
  await table.create(http, players, rules);
  for (const seat of players.keys()) await table.watch(seat);
  return table;
}

async function setUpMany(count) {
  const tables = [];
  let begun = 0;
  await inLanes(async (http) => {
    const players = await Table.players(http, 2);
    while (begun++ < count) tables.push(await setUp(http, players));
  });
  return tables;
}

async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

const jobs = {
  /** Play matches that were made beforehand to their end, 32 at a time. */
  async moves({ matches, rest }) {
    const tables = await setUpMany(matches);
    await sleep(1500);
    const [waiting, times, cpu, ownCpu] = [[...tables], [], cpuMs(pid), process.cpuUsage()];
    const elapsed = await timed(() => inLanes(async (http) => {
      for (let table; (table = waiting.shift()); ) {
        while (!table.over) times.push(await timed(() => table.move(rest && http)));
      }
    }));
    const [used, { user, system }] = [cpuMs(pid) - cpu, process.cpuUsage(ownCpu)];
    await inLanes(async (http) => {
      for (let table; (table = tables.pop()); table.close()) await table.check(http);
    });
    const count = times.length;
    return { rate: (1000 * count) / elapsed, p50: cut(times, 0.5), p99: cut(times, 0.99), cpu: used / count, generator: (user + system) / 1000 / count };
  },

  /** The median time from sending a move until the last spectator has it. */
  async spectators({ count }) {
    const [table] = await setUpMany(1);
    await inLanes(async () => {
      while (table.sockets.length < count + 2) await table.watch();
    });
    await sleep(2500);
    const times = [];
    while (!table.over) {
      let missing = table.sockets.length;
      const everyone = new Promise((resolve) => (table.onUpdate = () => --missing || resolve()));
      times.push(await timed(() => Promise.all([table.move(), everyone])));
      await sleep(50);
    }
    await table.check(new Connection(port));
    return { last: cut(times, 0.5) };
  },

  /** Registered players, who were stored beforehand, each ask for a quick match. Then one in each match resigns. */
  async rated({ first, count }) {
    const [askers, started] = [Array.from({ length: count }, (_, n) => ({ Authorization: `Bearer player${first + n}`, ...clients.address() })), []];
    const post = (http, path, player) => http.send("POST", `/api/v1${path}`, {}, { ...player, "Idempotency-Key": path });
    const asking = await timed(() => inLanes(async (http) => {
      for (let player; (player = askers.pop()); ) {
        const { match } = await post(http, "/quick-match", player);
        if (match.rated) started.push([match.id, player]);
      }
    }));
    if (started.length !== count / 2) throw new Error(`${count} asks made ${started.length} rated matches.`);
    const finishing = await timed(() => inLanes(async (http) => {
      for (let next; (next = started.pop()); ) await post(http, `/matches/${next[0]}/resign`, next[1]);
    }));
    return { asks: (1000 * count) / asking, finishes: (500 * count) / finishing };
  },

  /** What each idle socket adds to the server: two signed-in players to a match, the matches included. */
  async idle({ count }) {
    await jobs.moves({ matches: AT_A_TIME });
    const before = residentKiB(pid);
    const tables = await setUpMany(count / 2);
    await sleep(25_000);
    if (tables.some((table) => table.sockets.some((socket) => socket.readyState !== socket.OPEN))) throw new Error("A socket closed.");
    return { each: (residentKiB(pid) - before) / count };
  },

  /** One move at a time, early in a match and after ten times the usual events, in matches of the same shape. */
  async length({ matches, usual }) {
    const [http, early, late] = [new Connection(port), [], []];
    const players = await Table.players(http, 6);
    for (let played = 0; played < matches; played++) {
      const table = await setUp(http, players, { wins_needed: 5 });
      while (!table.over) {
        const [events, time] = [table.match.version - table.started, await timed(() => table.move())];
        if (events < usual) early.push(time);
        if (events >= 10 * usual) late.push(time);
      }
      table.close();
    }
    return { early: cut(early, 0.5), late: cut(late, 0.5) };
  },
};

jobs[job](options).then((result) => process.stdout.write(JSON.stringify(result), () => process.exit()));
