import { address } from "./address.js";

/** @import { Follower, Socket } from "./socket.js" */
/** @import { MatchEvent, MatchHandlers, Outcome } from "./types.js" */

/**
 * Pass on a match's events in order and once each, however often the socket is opened again.
 * @param {string} id
 * @param {number} seen The seq of the last event that the app has.
 * @param {MatchHandlers} on
 * @param {(update: Outcome) => void} note Gets each update before the app does.
 * @returns {Follower}
 */
export function followMatch(id, seen, on, note) {
  const route = address("/matches/{id}", { path: { id } });
  /** @type {MatchEvent | undefined} */
  let last;

  /** Of an event that the app had before this watch, we know only the seq. A reseed there may have taken its place. */
  const replacesOurs = (/** @type {MatchEvent} */ { type, at }) => (last ? at !== last.at : type === "dice_reseeded");

  /**
   * @param {Outcome} frame
   * @param {Socket} socket
   */
  function update({ match, events, now }, socket) {
    if (match.version < seen || events.some((event) => event.seq === seen && replacesOurs(event))) {
      [seen, last] = [0, undefined];
      socket.reconnect();
      return on.reset?.();
    }
    const fresh = events.filter((event) => event.seq > seen);
    if (seen + fresh.length !== match.version) return socket.drop();
    [seen, last] = [match.version, fresh[fresh.length - 1] ?? last];
    note({ match, events: fresh, now });
    socket.works();
    if (!socket.closed) on.update?.({ match, events: fresh, now });
  }

  return {
    // Asking for our last event again shows whether a restored server has since written another in its place.
    address: () => `${route}?after=${seen > 0 ? seen - 1 : seen}`,
    frames: {
      update,
      presence: ({ online, spectators }) => on.presence?.({ online, spectators }),
      reaction: ({ seat, reaction }) => on.reaction?.({ seat, reaction }),
    },
  };
}
