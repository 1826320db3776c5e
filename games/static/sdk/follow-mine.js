import { mayPass } from "./problem.js";

/** @import { Client } from "./client.js" */
/** @import { Follower, Socket } from "./socket.js" */
/** @import { Match, MyHandlers } from "./types.js" */

const MOST_ENDED = 256;

/**
 * Pass on each change to the player's matches once. The server opens every connection with the unfinished ones, so
 * what changed while we were away is the difference from what we knew.
 * @param {Client} client
 * @param {MyHandlers} on
 * @returns {Follower}
 */
export function followMine(client, on) {
  /** @type {Map<string, Match>} */
  const open = new Map();
  /** @type {Map<string, Match>} Those that have ended, or that the player has left. */
  const ended = new Map();
  /** @type {string | undefined} */
  let player;
  let connections = 0;
  const known = (/** @type {string} */ id) => open.get(id) ?? ended.get(id);

  function remember(/** @type {Match} */ match) {
    const isMine = match.host === player || match.seats.some((seat) => seat.player === player);
    open.delete(match.id);
    ended.delete(match.id);
    (isMine && ["waiting", "playing"].includes(match.status) ? open : ended).set(match.id, match);
    if (ended.size > MOST_ENDED) ended.delete([...ended.keys()][0]);
  }

  /**
   * @param {Match} match
   * @param {Socket} socket
   */
  function tell(match, socket) {
    const before = known(match.id);
    remember(match);
    // An outage moves a deadline, and leaves the version. After a restore, a version may mean other events.
    const changed =
      match.version !== before?.version ||
      match.turn?.deadline !== before.turn?.deadline ||
      match.updated_at !== before.updated_at;
    if (changed && !socket.closed) on.match?.(match);
  }

  /**
   * @param {{matches: Match[]}} frame
   * @param {Socket} socket
   */
  function begin({ matches }, socket) {
    connections++;
    socket.works();
    if (player !== client.session?.player.id) {
      player = client.session?.player.id;
      open.clear();
      ended.clear();
      matches.forEach(remember);
      if (!socket.closed) on.matches?.(matches);
      return;
    }
    const missing = [...open.values()].filter(({ id }) => !matches.some((match) => match.id === id));
    for (const match of matches) tell(match, socket);
    catchUp(missing, socket);
  }

  /**
   * Read the matches that are no longer listed. If that fails, the next connection tries again.
   * @param {Match[]} missing
   * @param {Socket} socket
   */
  async function catchUp(missing, socket) {
    const connection = connections;
    for (const before of missing) {
      const { id } = before;
      const { match, problem } = await client.get("/matches/{id}", { path: { id }, tries: 3 }).then(
        (match) => ({ match, problem: undefined }),
        (problem) => ({ match: undefined, problem }),
      );
      if (socket.closed || connection !== connections || player !== client.session?.player.id) return;
      // The socket may have brought it meanwhile.
      if (open.get(id) !== before) continue;
      if (match) tell(match, socket);
      else if (mayPass(problem)) return socket.drop(problem);
      else if (problem.status === 404 && open.delete(id)) on.gone?.(id);
    }
  }

  return {
    address: () => "/me",
    frames: {
      matches: begin,
      notice: ({ notice }) => on.notice?.(notice),
      changed: ({ what }) => on.changed?.(what),
      match: ({ match }, socket) => match.version >= (known(match.id)?.version ?? 0) && tell(match, socket),
    },
  };
}
