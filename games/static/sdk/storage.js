import { parse } from "./json.js";

/** @import { Store } from "./types.js" */

const MOST_IN_MEMORY = 100;

/** JSON in a store that may be asynchronous. Each use waits for the one before it, so none overtakes another. */
export class JsonStorage {
  #store;
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();

  /** @param {Store} [store] */
  constructor(store) {
    this.#store = store ?? inMemory();
  }

  /** Null if there is nothing, or nothing that can be read. */
  read(/** @type {string} */ key) {
    return this.change(key, (value) => value);
  }

  /**
   * @param {string} key
   * @param {unknown} value Null removes it.
   */
  write(key, value) {
    return this.#inTurn(() => this.#put(key, value));
  }

  /**
   * @param {string} key
   * @param {(value: any) => any} change
   */
  change(key, change) {
    return this.#inTurn(async () => {
      const before = parse(await this.#store.getItem(key)) ?? null;
      const after = change(before);
      if (after !== before) await this.#put(key, after);
      return after;
    });
  }

  /**
   * @param {string} key
   * @param {unknown} value
   */
  async #put(key, value) {
    await (value === null ? this.#store.removeItem(key) : this.#store.setItem(key, JSON.stringify(value)));
  }

  /**
   * @template T
   * @param {() => Promise<T>} work
   */
  #inTurn(work) {
    const done = this.#last.then(work);
    this.#last = done.catch(() => {});
    return done;
  }
}

/** @returns {Store} */
function inMemory() {
  const items = new Map();
  return {
    getItem: (key) => items.get(key),
    removeItem: (key) => items.delete(key),
    setItem(key, value) {
      items.delete(key);
      items.set(key, value);
      if (items.size > MOST_IN_MEMORY) items.delete(items.keys().next().value);
    },
  };
}
