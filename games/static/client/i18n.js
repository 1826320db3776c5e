import portuguese from "./pt-BR.js";

const asked = [localStorage.getItem("language"), ...navigator.languages].find((tag) => /^(en|pt)\b/.test(tag ?? ""));
export const language = asked?.startsWith("pt") ? "pt-BR" : "en";

/** Have the server's own pages follow the switch. It is done at each start, as Safari keeps this cookie for a week. */
export function shareLanguage() {
  const chosen = localStorage.getItem("language")?.toLowerCase();
  // biome-ignore lint/suspicious/noDocumentCookie: cookieStore needs https.
  if (chosen) document.cookie = `django_language=${chosen}; path=/; max-age=31536000; samesite=lax`;
}

/** Translate, and fill each {name} from `values`. */
export function t(english, values = {}) {
  const pattern = language === "pt-BR" ? (portuguese[english] ?? english) : english;
  return pattern.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** `t`, of the form that suits `count`, which fills {count}. Both languages say "0 days", as they do "2 days". */
export function plural(one, other, count, values = {}) {
  return t(count === 1 ? one : other, { ...values, count: number(count) });
}

export const number = (value, options) => value.toLocaleString(language, { maximumFractionDigits: 1, ...options });
export const percent = (share) => number(share, { style: "percent" });
export const moment = (time) => new Date(time).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
export const list = (names) => new Intl.ListFormat(language).format(names);

const UNITS = /** @type {const} */ ([
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
]);

/** "in 3 hours", or "2 days ago", for milliseconds from now. */
export function fromNow(ms) {
  const seconds = ms / 1000;
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? ["second", 1];
  return new Intl.RelativeTimeFormat(language).format(Math.trunc(seconds / size), unit);
}

export function duration(seconds) {
  const [unit, size] = UNITS.find(([, size]) => seconds % size === 0) ?? ["second", 1];
  return number(seconds / size, { style: "unit", unit, unitDisplay: "long" });
}
