// Put a database at a distance: `node delay.js PORT TARGET_PORT MS` holds all that is sent to it for that long.

const net = require("node:net");

const [port, target, ms] = process.argv.slice(2).map(Number);

net.createServer({ noDelay: true }, (near) => {
  const far = net.connect({ port: target, host: "127.0.0.1", noDelay: true });
  near.on("data", (part) => setTimeout(() => far.write(part), ms));
  far.on("data", (part) => near.write(part));
  for (const [one, other] of [[near, far], [far, near]]) {
    one.on("error", () => {}).on("close", () => setTimeout(() => other.destroy(), 2 * ms));
  }
}).listen(port, "127.0.0.1");
