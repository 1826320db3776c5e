import { sourceOf } from "./dice.js";
import { JsonStorage } from "./storage.js";

/** @import { Match, Schemas, Seen, Store } from "./types.js" */

/** Keeps what this client saw of each match and contest before its secret was out. A storage that fails stops no move. */
export class Witness {
  #storage;

  /** @param {Store} [store] */
  constructor(store) {
    this.#storage = new JsonStorage(store);
  }

  sawMatch(/** @type {Match} */ { id, fairness, status, seats, contest }) {
    if (fairness.secret) return;
    this.#note(id, (seen) =>
      seen.commitment ? seen : { ...seen, commitment: fairness.commitment, source: sourceOf({ id, contest }) },
    );
    if (status !== "playing") return;
    const bots = seats.filter(({ kind }) => kind === "bot").map(({ seat }) => seat);
    this.#note(id, (seen) => (seen.bots ? seen : { ...seen, bots }));
  }

  sawContest(/** @type {Schemas["Contest"]} */ { id, commitments }) {
    this.#note(id, (seen) => (seen.commitments ? seen : { ...seen, commitments }));
  }

  /**
   * @param {string} id
   * @param {number} seq
   * @param {string} nonce
   */
  sentNonce(id, seq, nonce) {
    this.#note(id, (seen) => ({ ...seen, nonces: { ...seen.nonces, [seq]: nonce } }));
  }

  /**
   * @param {string} id
   * @returns {Promise<Seen>}
   */
  async recall(id) {
    return (await this.#storage.read(`seen:${id}`)) ?? {};
  }

  /**
   * @param {string} id
   * @param {(seen: Seen) => Seen} change
   */
  #note(id, change) {
    this.#storage.change(`seen:${id}`, (seen) => change(seen ?? {})).catch(() => {});
  }
}
