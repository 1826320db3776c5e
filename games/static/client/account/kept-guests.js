// The tokens of guests who signed in to an account on this device. Each is kept until it is merged or given up.

import { api } from "../server.js";

const PREFIX = "guest:";

const store = (guest) => localStorage.setItem(PREFIX + guest.id, JSON.stringify(guest));

/** Before signing in, whose answer replaces the guest's token. A guest who has nothing to bring is not kept. */
export async function keepGuest({ id, name, has_password }) {
  const lists = /** @type {const} */ (["/me/matches", "/me/friends", "/me/contests", "/me/blocks", "/me/data"]);
  const hasRows = (route) =>
    api.get(route, { query: { limit: 1 } }).then(
      (/** @type {any} */ { results }) => results.length > 0,
      () => true,
    );
  const { token } = api.session;
  if ((await Promise.all(lists.map(hasRows))).includes(true)) store({ id, name, has_password, token });
}

export function forgetGuest({ id }) {
  localStorage.removeItem(PREFIX + id);
}

/** Those who can be brought to the account that is signed in. Each is offered only to the one that they signed in to. */
export function keptGuests() {
  const player = api.session?.player;
  if (!player || player.is_guest) return [];
  // A guest whose sign-in was cut off, and who registered instead, is this account.
  forgetGuest(player);
  const guests = Object.keys(localStorage)
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => ({ account: player.id, ...JSON.parse(localStorage.getItem(key)) }));
  guests.forEach(store);
  return guests.filter(({ account }) => account === player.id);
}
