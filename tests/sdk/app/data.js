// Two devices of one player, on a real server.

import { Client } from "shutthebox-client";
import WebSocket from "ws";
import { until } from "./driver.js";

const url = process.argv[2];
const [phone, tablet] = [0, 1].map(() => new Client({ url, WebSocket }));
await tablet.setSession(await phone.ensureSession());
const heard = [];
const watch = tablet.watchMyMatches({ matches: () => heard.push("open"), changed: (what) => heard.push(what) });
await until(() => heard.length);

const before = await phone.getData("plays");
const count = (value) => String(Number(value) + 1);
await Promise.all([phone, tablet, phone, tablet].map((device) => device.changeData("plays", count)));
await until(() => heard.includes("data"));
watch.close();

// The write arrives, and its answer is lost.
const lossy = async (address, request) => {
  const answer = await fetch(address, request);
  if (request.method === "PUT") throw new TypeError("No signal.");
  return answer;
};
const train = new Client({ url, fetch: lossy });
await train.setSession(phone.session);
const lost = await train.changeData("plays", count).catch((problem) => problem.code);

// Someone else signs in between the read and the write.
const stranger = await new Client({ url }).ensureSession();
const shared = new Client({ url, fetch: (...call) => fetch(...call).finally(() => shared.setSession(stranger)) });
await shared.setSession(phone.session);
const swapped = [await shared.changeData("plays", count).catch((problem) => problem.code), await shared.getData("plays")];

const avatars = [];
for (const avatar of ["fox", null]) avatars.push((await phone.setAvatar(avatar)).avatar, phone.session.player.avatar);
console.log(JSON.stringify({ before, plays: (await tablet.getData("plays")).value, lost, swapped, avatars }));
