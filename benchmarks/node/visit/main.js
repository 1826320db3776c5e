// `node main.js '{"job": …, "port": …, "pid": …}'` prints the job's result as JSON. Times are in milliseconds.
// A job's players are the `count` from number `first` on, and each can play the daily box only once.

const { setTimeout: sleep } = require("node:timers/promises");
const { Http } = require("../overload/wire");
const { cpuMs, residentKiB } = require("../process");
const { Visitor, DAILY, VISIT } = require("./visitor");

const { job, port, pid, first, count, home = true, atOnce = 32, ...options } = JSON.parse(process.argv[2]);
const http = new Http(port);
const visitors = (from = first, length = count) => Array.from({ length }, (_, n) => new Visitor(http, from + n, home));
const sum = (values) => values.reduce((a, b) => a + b, 0);

async function go(visitor, steps) {
  for (const [, method] of steps) await visitor[method]();
}

/** How many a second, and the server's CPU for each. */
async function measure(many, work) {
  const [began, cpu] = [performance.now(), cpuMs(pid)];
  await work();
  return { rate: (1000 * many) / (performance.now() - began), cpu: (cpuMs(pid) - cpu) / many };
}

/** Do it for each, a few at a time. */
function forEach(items, work) {
  const waiting = items.values();
  return measure(items.length, () => Promise.all(Array.from({ length: atOnce }, async () => {
    for (const item of waiting) await work(item);
  })));
}

const jobs = {
  async visits() {
    const all = visitors();
    return { ...(await forEach(all, (one) => go(one, VISIT))), moves: sum(all.map(({ moves }) => moves)) / count };
  },

  /** Everyone takes a step before anyone takes the next, so that the CPU in between is that step's. */
  async steps() {
    const [all, costs] = [visitors(), {}];
    for (const [name, method] of VISIT) {
      const { cpu } = await measure(count, () => forEach(all, (one) => one[method]()).then(() => sleep(50)));
      costs[name] = (costs[name] ?? 0) + cpu;
    }
    return costs;
  },

  /** The CPU for each of some methods of Visitor, and for each of some paths, which everyone reads `times` over. */
  async calls({ methods = [], paths = [], times }) {
    const [all, costs] = [visitors(), {}];
    for (const method of methods) costs[method] = (await forEach(all, (one) => one[method]())).cpu;
    for (const path of paths) costs[path] = (await forEach(Array(times).fill(all).flat(), (one) => one.call("GET", path))).cpu;
    return costs;
  },

  /** `calm` others show what the server can do, before the crowd and after it. The crowd comes `factor` times as fast. */
  async midnight({ calm, factor }) {
    const calmly = (turn) => forEach(visitors(first + count + turn * calm, calm), (one) => go(one, DAILY));
    await calmly(0);
    const [before, crowd, playing] = [await calmly(1), visitors(), []];
    const surge = await measure(count, () => Promise.all(crowd.map(async (one, n) => {
      await sleep((1000 * n) / (factor * before.rate));
      await go(one, DAILY);
      playing.push(performance.now() - one.begunAt);
    })));
    const refusals = (when) => sum(crowd.map((one) => one.refusals[when]));
    return { before, surge, after: await calmly(2), playing, refusedBefore: refusals("before"), refusedAfter: refusals("after") };
  },

  /** Visits at a steady rate, with the server's memory each minute. */
  async soak({ rate }) {
    const [resident, began] = [[], performance.now()];
    setInterval(() => resident.push(residentKiB(pid) / 1024), 60_000);
    const done = await forEach([...Array(count).keys()], async (n) => {
      await sleep(Math.max(0, began + (1000 * n) / rate - performance.now()));
      await go(new Visitor(http, first + n, home), VISIT);
    });
    return { ...done, resident };
  },
};

jobs[job](options).then((result) => process.stdout.write(JSON.stringify(result), () => process.exit()));
