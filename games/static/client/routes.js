// Every screen, by its path. games/web/urls.py serves the page at the same paths.
// A screen is `async (main, signal, {the path's parts})`. It draws into `main`, and `signal` aborts when it is left.

import { account } from "./screens/account.js";
import { challenge } from "./screens/challenge.js";
import { contest, daily } from "./screens/contest.js";
import { contests } from "./screens/contests.js";
import { friendLink } from "./screens/friend-link.js";
import { friends } from "./screens/friends.js";
import { history } from "./screens/history.js";
import { home } from "./screens/home.js";
import { inbox } from "./screens/inbox.js";
import { invite } from "./screens/invite.js";
import { leaderboards } from "./screens/leaderboards.js";
import { match } from "./screens/match.js";
import { player } from "./screens/player.js";
import { practice } from "./screens/practice.js";
import { recover } from "./screens/recover.js";

/** @type {Record<string, (main: HTMLElement, signal: AbortSignal, parts: any) => unknown>} */
const ROUTES = {
  "/": home,
  "/account": account,
  "/account/recover": recover,
  "/contests": contests,
  "/contests/{id}": contest,
  "/daily": daily,
  "/friends": friends,
  "/friends/{code}": friendLink,
  "/history": history,
  "/inbox": inbox,
  "/invites/{code}": invite,
  "/leaderboards": leaderboards,
  "/matches/{id}": match,
  "/new": challenge,
  "/players/{id}": player,
  "/practice": practice,
};

export function routeOf(path) {
  for (const [route, screen] of Object.entries(ROUTES)) {
    const found = path.match(`^${route.replace(/\/$/, "").replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}/?$`);
    if (!found) continue;
    const parts = Object.entries(found.groups ?? {}).map(([name, part]) => [name, decoded(part)]);
    return { screen, parts: Object.fromEntries(parts) };
  }
  return null;
}

function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}
