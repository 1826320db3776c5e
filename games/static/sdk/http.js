// Send a request, and send it again while that is safe and may help.

import { API } from "./address.js";
import { parse } from "./json.js";
import { mayPass, Problem, unreachable } from "./problem.js";
import { pauseAfter, sleep, within } from "./timers.js";

/** @import { Clock } from "./clock.js" */
/** @import { Call, Settings, Tagged } from "./types.js" */

const TIMEOUT_MS = 20_000;
const TRIES = 25;
const RETRY_FOR_MS = 60_000;
const REPEATABLE = ["GET", "PUT", "DELETE"];

/** The headers that say who is calling, for requests and sockets alike. */
export function introduction(/** @type {Settings} */ { language, appVersion }) {
  return { ...(language && { "Accept-Language": language }), ...(appVersion && { "X-App-Version": appVersion }) };
}

export class Http {
  #settings;
  #clock;

  /**
   * @param {Settings} settings
   * @param {Clock} clock
   */
  constructor(settings, clock) {
    this.#settings = settings;
    this.#clock = clock;
  }

  /**
   * Every try is the same request. That goes for its token too, since a key belongs to an account.
   * @param {string} method
   * @param {string} address
   * @param {string | undefined} token
   * @param {Call} call
   */
  async send(method, address, token, call) {
    const { body, key, signal, kept } = call;
    const known = kept?.last;
    const settings = this.#settings;
    const headers = {
      ...introduction(settings),
      ...(token && { Authorization: `Bearer ${token}` }),
      ...(key !== undefined && { "Idempotency-Key": key }),
      ...(known && { "If-None-Match": known.etag }),
      ...(body !== undefined && { "Content-Type": "application/json" }),
    };
    const request = { method, headers, body: JSON.stringify(body) };
    const tries = key !== undefined || REPEATABLE.includes(method) ? (call.tries ?? settings.tries ?? TRIES) : 1;
    const timeout = call.timeout ?? settings.timeout ?? TIMEOUT_MS;
    const giveUp = Date.now() + (call.retryFor ?? settings.retryFor ?? RETRY_FOR_MS);
    /** @type {Problem | undefined} The last failure that leaves it open whether the call took effect. */
    let doubt;
    for (let tried = 1; ; tried++) {
      const { answer, tagged, problem } = await this.#try(settings.url + API + address, request, timeout, signal);
      if (known && problem?.status === 304) return parse(known.text);
      if (kept && tagged) kept.last = tagged;
      if (!problem) return answer;
      if (!mayPass(problem)) throw problem;
      if (method !== "GET" && (problem.code === "unreachable" || problem.status >= 500)) doubt = problem;
      const pause = pauseAfter(tried, problem);
      // A 429 speaks only for its own try. An app that took it for "nothing happened" would do the thing twice.
      if (tried >= tries || Date.now() + pause >= giveUp)
        throw Object.assign(doubt ?? problem, { retryAfter: problem.retryAfter });
      await sleep(pause, signal);
    }
  }

  /**
   * @param {string} url
   * @param {RequestInit} request
   * @param {number} timeout
   * @param {AbortSignal} [signal]
   * @returns {Promise<{answer?: any, tagged?: Tagged, problem?: Problem}>}
   */
  async #try(url, request, timeout, signal) {
    const controller = new AbortController();
    let result;
    try {
      result = await within(timeout, signal, () => this.#exchange(url, { ...request, signal: controller.signal }));
      return result ?? { problem: unreachable(`no answer in ${timeout} ms`) };
    } finally {
      if (!result) controller.abort();
    }
  }

  /**
   * @param {string} url
   * @param {RequestInit} request
   * @returns {Promise<{answer?: any, tagged?: Tagged, problem?: Problem}>}
   */
  async #exchange(url, request) {
    const send = this.#settings.fetch ?? fetch;
    let response, text;
    try {
      response = await send(url, request);
      if (response.ok || response.status === 304) this.#clock.setRoughly(response.headers.get("Date"));
      text = await response.text();
    } catch (/** @type {any} */ error) {
      return { problem: unreachable(error?.cause?.message || error?.message) };
    }
    const { ok, status, headers } = response;
    const answer = parse(text);
    if (ok && (answer !== undefined || status === 202 || status === 204)) {
      this.#clock.set(answer?.now ?? answer?.app?.now);
      const etag = headers.get("ETag");
      return { answer, tagged: etag ? { etag, text } : undefined };
    }
    const wait = this.#retryAfter(headers);
    const isOurs = headers.get("Content-Type")?.startsWith("application/problem+json") && answer?.code;
    return {
      problem: isOurs ? new Problem(answer, wait) : unreachable(`something else answered ${status}`, status, wait),
    };
  }

  /** In seconds. Our server sends those, but a proxy may send a date, which is by its own clock. */
  #retryAfter(/** @type {Headers} */ headers) {
    const value = headers.get("Retry-After") ?? "";
    if (/^\d+$/.test(value)) return Number(value);
    const ms = Date.parse(value) - (Date.parse(headers.get("Date") ?? "") || this.#clock.now());
    return ms > 0 ? ms / 1000 : undefined;
  }
}
