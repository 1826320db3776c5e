// The service worker, which is served as /worker.js. It shows pushes, and a page for when the server cannot be reached.
// That page is all that it keeps: the client and the API always come from the server.

/** @type {any} */
const worker = self;
const CACHE = "offline";
const OFFLINE_PAGE = "/offline";
// The page asks for these with a query of its own, so the client never gets the copies.
const ITS_FILES = ["accounts/base.css", "accounts/icon.svg", "client/offline.js"].map(
  (file) => `/static/${file}?offline`,
);

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

// Each page says what language it is in.
worker.addEventListener("message", (event) => event.waitUntil(keepOfflinePage(event.data.language)));

worker.addEventListener("fetch", (event) => {
  const { pathname, search } = new URL(event.request.url);
  const orKept = async (url) => (await caches.match(url, { cacheName: CACHE, ignoreVary: true })) ?? Response.error();
  if (ITS_FILES.includes(pathname + search)) {
    event.respondWith(fetch(event.request).catch(() => orKept(pathname + search)));
  } else if (event.request.mode === "navigate" && event.request.method === "GET" && isOfTheGame(pathname)) {
    event.respondWith(fetch(event.request).catch(() => orKept(OFFLINE_PAGE)));
  }
});

// One at a time, so that of two pushes which come together the second finds the first.
let showing = Promise.resolve();

// Every push is shown, even with the game open, or Safari withdraws its permission.
worker.addEventListener("push", (event) => {
  const content = contentOf(event);
  showing = showing.catch(() => null).then(() => show(content));
  event.waitUntil(showing);
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openScreen(screenFor(event.notification.data ?? {})));
});

async function show(content) {
  const { title = location.host, text, ...data } = content;
  const options = { body: text, data, icon: "/static/client/icons/192.png", badge: "/static/client/icons/badge.png" };
  const replacing = data.match && { tag: data.match, renotify: true };
  if (replacing) await closeEarlier(data.match).catch(() => null);
  await worker.registration.showNotification(title, { ...options, ...replacing });
}

/** Safari ignores a notification's tag, and would pile them up. */
async function closeEarlier(match) {
  for (const shown of await worker.registration.getNotifications()) if (shown.data?.match === match) shown.close();
}

async function keepOfflinePage(language) {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(OFFLINE_PAGE, { ignoreVary: true });
  if (kept?.headers.get("Content-Language") === language.toLowerCase()) return;
  await cache.addAll(ITS_FILES.map((url) => new Request(url, { cache: "reload" })));
  // The cookie of the language switch outranks this header, and agrees with it.
  const page = await fetch(OFFLINE_PAGE, { headers: { "Accept-Language": language } });
  if (page.ok) await cache.put(OFFLINE_PAGE, page);
}

function isOfTheGame(path) {
  return !/^\/(api|admin)\b/.test(path);
}

function contentOf(event) {
  try {
    return event.data.json() ?? {};
  } catch {
    return {};
  }
}

function screenFor({ match, contest, player }) {
  if (contest) return `/contests/${contest}`;
  if (match) return `/matches/${match}`;
  return player ? `/players/${player}` : "/inbox";
}

/** In a window that shows it already, or else in any of the game's, or else in a new one. */
async function openScreen(path) {
  const pathOf = (client) => new URL(client.url).pathname;
  const windows = (await worker.clients.matchAll({ type: "window" })).filter((client) => isOfTheGame(pathOf(client)));
  const client = windows.find((each) => pathOf(each) === path) ?? windows[0];
  if (!client) return worker.clients.openWindow(path);
  // A client's `url` may be the one that it was loaded with, so it is sent there in any case.
  await client.focus().catch(() => null);
  return client.navigate(path).catch(() => worker.clients.openWindow(path));
}
