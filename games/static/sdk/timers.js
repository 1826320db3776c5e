// React Native's AbortSignal has no `timeout`, `any`, `reason` or `throwIfAborted`, so none is used.

import { aborted } from "./problem.js";

/** @import { Problem } from "./problem.js" */

// A longer timer would fire at once.
const LONGEST_MS = 2 ** 31 - 1;

/**
 * The milliseconds before the next try. Jitter keeps a restarted server's clients from all coming back at once.
 * @param {number} failures
 * @param {Problem} [problem]
 */
export function pauseAfter(failures, problem) {
  const own = Math.min(125 * 2 ** failures, 3000) * (0.5 + Math.random());
  return Math.max(own, 1000 * (problem?.retryAfter ?? 0) + 250 * Math.random());
}

/**
 * What `work` gives, or undefined after `ms`. An abort rejects.
 * @template T
 * @param {number} ms
 * @param {AbortSignal | undefined} signal
 * @param {() => Promise<T>} work
 * @returns {Promise<T | undefined>}
 */
export function within(ms, signal, work) {
  if (signal?.aborted) return Promise.reject(aborted());
  let tidy = () => {};
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), Math.min(ms, LONGEST_MS));
    const abort = () => reject(aborted());
    signal?.addEventListener("abort", abort);
    tidy = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    };
    work().then(resolve, reject);
  }).finally(() => tidy());
}

/**
 * @param {number} ms
 * @param {AbortSignal} [signal]
 */
export function sleep(ms, signal) {
  return within(ms, signal, () => new Promise(() => {}));
}
