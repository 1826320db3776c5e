// Give up a seat in a waiting match, even as the tab closes.

import { api } from "./server.js";

const PATIENCE_MS = 10_000;

/** Resolves to the response, or null if there is none. `keepalive` outlasts the page, and the library's calls do not. */
export function giveUpSeat(id, key = undefined) {
  const headers = {
    Authorization: `Bearer ${api.session?.token}`,
    "Content-Type": "application/json",
    ...(key && { "Idempotency-Key": key }),
  };
  const request = { method: "POST", headers, body: "{}", keepalive: true, signal: AbortSignal.timeout(PATIENCE_MS) };
  return fetch(`/api/v1/matches/${id}/leave`, request).catch(() => null);
}
