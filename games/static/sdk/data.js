// A player's own data.

import { aborted, Problem } from "./problem.js";

/** @import { Client } from "./client.js" */
/** @import { CallOptions } from "./types.js" */

const MOST_ROUNDS = 10;

/**
 * @param {Client} api
 * @param {string} key
 * @param {CallOptions} options
 */
export async function getData(api, key, options) {
  try {
    return await api.get("/me/data/{key}", { ...options, path: { key } });
  } catch (problem) {
    if (problem instanceof Problem && problem.code === "not_found") return null;
    throw problem;
  }
}

/**
 * @param {Client} api
 * @param {string} key
 * @param {(value: string | null) => string} change
 * @param {CallOptions} options
 */
export async function changeData(api, key, change, options) {
  const player = (api.session ?? (await api.loadSession()))?.player.id;
  for (let round = 1; ; round++) {
    const row = await getData(api, key, options);
    if (api.session?.player.id !== player) throw aborted();
    const body = { value: change(row?.value ?? null), version: row?.version ?? 0 };
    try {
      // A second try could be refused because of the first, and the change would then be made twice.
      return await api.put("/me/data/{key}", { ...options, tries: 1, path: { key }, body });
    } catch (problem) {
      if (!(problem instanceof Problem) || problem.code !== "stale_version" || round === MOST_ROUNDS) throw problem;
    }
  }
}
