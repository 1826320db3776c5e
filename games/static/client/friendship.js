// How I stand with another player, and the buttons that change it.

import { confirmed } from "./dialogs.js";
import { button, h } from "./dom.js";
import { everyRow } from "./every-row.js";
import { follow } from "./follow.js";
import { fromNow, t } from "./i18n.js";
import { api, beSomeone } from "./server.js";

/** @import { Schemas } from "../sdk/types.js" */

const SEEN_TO_MS = 5 * 60_000;

/** @typedef {Omit<Partial<Schemas["Friend"]>, "state"> & {state: Schemas["Friend"]["state"] | "blocked"}} Relation */

/** @returns {Promise<Map<string, Relation>>} My friends, requests and blocks, by the other player's id. */
export async function readRelations() {
  const [friends, blocked] = await Promise.all([everyRow("/me/friends"), everyRow("/me/blocks")]);
  const rows = [...friends, ...blocked.map((player) => ({ player, state: "blocked" }))];
  return new Map(rows.map((row) => [row.player.id, row]));
}

/** Read them now, and give them to `draw` again whenever they have changed. Returns a way to do so at once. */
export async function followRelations(draw, signal) {
  const { now } = follow({ read: readRelations, draw, topics: ["friends"], signal });
  await now();
  return now;
}

/** A few words on a relation, or null for a stranger. */
export function standing(relation) {
  if (relation?.state === "friend") return relation.match ? t("In a match") : lastSeen(relation.last_seen);
  const words = { sent: t("Request sent"), received: t("Wants to be your friend"), blocked: t("Blocked") };
  return words[relation?.state] ?? null;
}

function lastSeen(time) {
  if (!time) return t("Your friend");
  const ms = Date.parse(time) - api.now();
  return ms > -SEEN_TO_MS ? t("Here just now") : t("Seen {when}", { when: fromNow(ms) });
}

export const challengeLink = (player, style = "") =>
  h(`a.button${style}`, { href: `/new?for=${player.id}` }, t("Challenge"));

/**
 * What can be done next in a state, which is undefined for a stranger. `changed()` is awaited after each.
 * The server refuses them if the state has changed meanwhile, so that a late Decline ends no friendship.
 */
export function friendButtons(player, state, changed) {
  const [path, query] = [{ player: player.id }, { state: state ?? "none" }];
  const step = (label, call, style = "") => button(label, () => call().finally(changed), style);
  const ask = () => beSomeone().then(() => api.put("/me/friends/{player}", { path, query }));
  const end = () => api.delete("/me/friends/{player}", { path, query });
  async function unfriend() {
    if (await confirmed(t("Remove {name} from your friends?", player), t("They are not told."), t("Remove")))
      await end();
  }
  switch (state) {
    case "friend":
      return [step(t("Remove friend"), unfriend)];
    case "received":
      return [step(t("Accept"), ask, ".primary"), step(t("Decline"), end)];
    case "sent":
      return [step(t("Withdraw"), end)];
    case "blocked":
      return [step(t("Unblock"), () => api.delete("/me/blocks/{player}", { path }))];
    default:
      return [step(t("Add friend"), ask)];
  }
}
