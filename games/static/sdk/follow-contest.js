import { address } from "./address.js";

/** @import { Follower } from "./socket.js" */
/** @import { ContestHandlers } from "./types.js" */

/**
 * Say when to read a contest again. Every connection begins by saying so, which covers the time that it was down.
 * @param {string} id
 * @param {ContestHandlers} on
 * @returns {Follower}
 */
export function followContest(id, on) {
  const route = address("/contests/{id}", { path: { id } });
  return {
    address: () => route,
    frames: {
      changed(_frame, socket) {
        socket.works();
        if (!socket.closed) on.changed?.();
      },
    },
  };
}
