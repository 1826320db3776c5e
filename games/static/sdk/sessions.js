import { JsonStorage } from "./storage.js";

/** @import { Problem } from "./problem.js" */
/** @import { Session, Settings } from "./types.js" */
/** @typedef {(session: Session | null, problem?: Problem) => void} Listener */

/** Who is signed in on this device. */
export class Sessions {
  /** @type {Session | null | undefined} Undefined until the storage has been read. */
  known = undefined;
  #storage;
  #key;
  #writes = 0;
  /** @type {Set<Listener>} */
  #listeners = new Set();

  /** @param {Settings} settings */
  constructor({ storage, storageKey }) {
    this.#storage = new JsonStorage(storage);
    this.#key = storageKey ?? "shutthebox.session";
  }

  /** A storage that cannot be read is an error. To take it for an empty one would replace its guest with a new one. */
  async current() {
    return this.known === undefined ? this.load() : this.known;
  }

  load() {
    return this.#adopt(this.#storage.read(this.#key));
  }

  /** It holds in memory even if the storage then fails. */
  async set(/** @type {Session | null} */ session) {
    this.#writes++;
    this.#become(session);
    await this.#storage.write(this.#key, session);
  }

  /**
   * The server has refused this token. Another tab may have stored a newer one since.
   * @param {string} token
   * @param {Problem} problem
   */
  async forget(token, problem) {
    if (this.known?.token !== token) return;
    const left = this.#storage.change(this.#key, (stored) => (stored?.token === token ? null : stored));
    await this.#adopt(
      left.catch(() => null),
      problem,
    );
  }

  listen(/** @type {Listener} */ listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /**
   * @param {Promise<any>} reading
   * @param {Problem} [problem]
   */
  async #adopt(reading, problem) {
    const writes = this.#writes;
    const stored = await reading;
    if (writes === this.#writes) this.#become(stored?.token && stored.player ? stored : null, problem);
    return this.known ?? null;
  }

  /**
   * @param {Session | null} session
   * @param {Problem} [problem]
   */
  #become(session, problem) {
    const changed = JSON.stringify(session) !== JSON.stringify(this.known ?? null);
    this.known = session;
    if (!changed) return;
    // Each by itself, so that one that throws stops neither the others nor the call that brought the change.
    for (const listener of this.#listeners) Promise.resolve().then(() => listener(session, problem));
  }
}
