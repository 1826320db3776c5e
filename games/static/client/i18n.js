// The page says which language it is in, and has loaded Django's catalogue for it.

const page = document.documentElement;
/** @type {{gettext(text: string): string, ngettext(one: string, other: string, count: number): string}} */
const catalogue = /** @type {any} */ (globalThis).django;

export const language = page.lang;
export const { game, bot } = page.dataset;
export const languages = page.dataset.languages.split(" ");

/**
 * Have the server follow the language that was chosen here, and return whether this page must be loaded again for that.
 * It is done at each start, as Safari keeps the cookie for a week.
 */
export function shareLanguage() {
  const chosen = localStorage.getItem("language");
  if (!languages.includes(chosen)) return false;
  const cookie = `django_language=${chosen.toLowerCase()}`;
  const isSet = () => document.cookie.split("; ").includes(cookie);
  const wasSet = isSet();
  // biome-ignore lint/suspicious/noDocumentCookie: cookieStore needs https.
  document.cookie = `${cookie}; path=/; max-age=31536000; samesite=lax`;
  return chosen !== language && !wasSet && isSet();
}

/** As its own speakers call it. It has its region only if we have the language twice. */
export function nameOfLanguage(tag) {
  const main = (one) => one.split("-")[0];
  const isAlone = languages.filter((other) => main(other) === main(tag)).length === 1;
  const name = new Intl.DisplayNames(tag, { type: "language" }).of(isAlone ? main(tag) : tag);
  return name[0].toLocaleUpperCase(tag) + name.slice(1);
}

const filled = (pattern, values) => pattern.replace(/\{(\w+)\}/g, (_, name) => values[name]);

/** Translate, and fill each {name} from `values`. */
export function t(english, values = {}) {
  return filled(catalogue.gettext(english) || english, values);
}

/** `t`, of the form that suits `count`, which fills {count}. */
export function plural(one, other, count, values = {}) {
  return filled(catalogue.ngettext(one, other, count) || other, { ...values, count: number(count) });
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

/** "in 36 hours", or "2 days ago", for milliseconds from now. It is rounded, so a unit is used only from two of it. */
export function fromNow(ms) {
  const seconds = ms / 1000;
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= 2 * size) ?? ["second", 1];
  return new Intl.RelativeTimeFormat(language).format(Math.round(seconds / size), unit);
}

export function duration(seconds) {
  const [unit, size] = UNITS.find(([, size]) => seconds % size === 0) ?? ["second", 1];
  return number(seconds / size, { style: "unit", unit, unitDisplay: "long" });
}
