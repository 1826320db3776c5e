// The positions to practise, and which of them the player has learnt. That is kept in their data, for every device.

import { api } from "../server.js";

// Its value is the ids of mistakes, with spaces between them. This many fit the server's limit for a value.
const [KEY, MOST_LEARNT] = ["practice.learnt", 800];
const ROUND = 10;

const idOf = ({ match, seq }) => `${match.slice(-10)}:${seq}`;
const idsIn = (value) => value?.split(" ").filter(Boolean) ?? [];

/**
 * The costliest first, taking turns between those made alone and those against the bot. A position that was got wrong
 * several times is one, with the `ids` of them all. So it comes back if it is got wrong in a later match.
 */
export async function readPositions() {
  const read = async (goal) => (await api.get("/me/mistakes", { query: { goal, limit: 100 } })).results;
  const lists = await Promise.all(["score", "win"].map(read));
  const inTurn = lists.flatMap((list) => [...list.entries()]).sort(([one], [other]) => one - other);
  const positions = new Map();
  // A timeout or a resignation has nothing to teach.
  for (const [, mistake] of inTurn.filter(([, { chosen }]) => chosen.tiles || chosen.dice)) {
    const { rules, open, total, aim } = mistake;
    const key = JSON.stringify([{ ...rules, wins_needed: 1 }, open, total, aim]);
    if (!positions.has(key)) positions.set(key, { ...mistake, ids: [] });
    positions.get(key).ids.push(idOf(mistake));
  }
  return [...positions.values()];
}

export async function withoutLearnt(positions) {
  const learnt = new Set(idsIn((await api.getData(KEY))?.value));
  return positions.filter(({ ids }) => !ids.every((id) => learnt.has(id)));
}

export const roundOf = (positions) => positions.slice(0, ROUND);

export const markLearnt = ({ ids }) =>
  api.changeData(KEY, (value) => [...new Set([...idsIn(value), ...ids])].slice(-MOST_LEARNT).join(" "));

export const forgetLearnt = () => api.changeData(KEY, () => "");

/** Every choice in a position with its value, the best first. */
export async function choicesIn({ rules: { wins_needed, ...rules }, open, total, aim }) {
  const query = { ...rules, ...aim, best: aim?.best ?? undefined, open: open.join(), total: total ?? undefined };
  return (await api.get("/solve", { query })).choices;
}
