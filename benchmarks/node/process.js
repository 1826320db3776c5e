// What a process has used, by Linux's count.

const { readFileSync } = require("node:fs");

exports.residentKiB = (pid) => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`))[1]);

exports.cpuMs = (pid) => {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "latin1").split(") ")[1].split(" ").slice(11, 13);
  return 10 * (Number(user) + Number(system));
};
