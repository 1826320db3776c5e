let made = 0;

/** 32 hex digits, never the same twice. Nobody can foresee them, if the platform has `crypto.getRandomValues`. */
export function randomHex() {
  if (typeof globalThis.crypto?.getRandomValues === "function") {
    return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => hex(byte, 2)).join("");
  }
  // Math.random may repeat itself in another run of the app, and the server remembers some keys for ever.
  return hex(Date.now(), 12) + hex(made++, 4) + hex(Math.random() * 2 ** 32, 8) + hex(Math.random() * 2 ** 32, 8);
}

/**
 * @param {number} value
 * @param {number} digits
 */
export function hex(value, digits) {
  return Math.floor(value).toString(16).padStart(digits, "0").slice(-digits);
}
