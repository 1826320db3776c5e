// The words for each variant, and the form fields and phrases that are made from them.

import { choice, same } from "./dom.js";
import { t } from "./i18n.js";

/**
 * Each rule's `options` begin with the standard one. `phrase` describes any other.
 * @type {Record<string, {label: string, options: any[][], phrase: (value: any) => string | undefined}>}
 */
const VARIANTS = {
  tiles: {
    label: t("Tiles"),
    options: same(9, 10, 12),
    phrase: (tiles) => t("{tiles} tiles", { tiles }),
  },
  one_die: {
    label: t("One die"),
    options: [
      ["high_shut", t("when no tile is above 6")],
      ["low_sum", t("when tiles add up to 6 or less")],
      ["never", t("never")],
    ],
    phrase: (value) => ({ low_sum: t("one die when 6 or less is left"), never: t("always two dice") })[value],
  },
  scoring: {
    label: t("Scoring"),
    options: [
      ["sum", t("add the open tiles")],
      ["digits", t("read them as digits")],
    ],
    phrase: () => t("tiles score as digits"),
  },
  max_tiles: {
    label: t("Most tiles in one shut"),
    options: same(4, 3, 2),
    phrase: (max_tiles) => t("at most {max_tiles} tiles a roll", { max_tiles }),
  },
  wins_needed: {
    label: t("Rounds to win"),
    options: same(1, 2, 3, 4, 5),
    phrase: (wins_needed) => t("first to {wins_needed} rounds", { wins_needed }),
  },
};
const NAMES = Object.keys(VARIANTS);

/** A short phrase for each rule that differs from the standard. A rule that is left out is standard. */
export function describeRules(rules) {
  const unusual = NAMES.filter((name) => rules[name] && rules[name] !== VARIANTS[name].options[0][0]);
  return unusual.flatMap((name) => VARIANTS[name].phrase(rules[name]) ?? []);
}

export const ruleField = (name) => choice(VARIANTS[name].label, name, VARIANTS[name].options);

/** The fields for the rules of one box. */
export const ruleFields = () => NAMES.filter((name) => name !== "wins_needed").map(ruleField);

/** The `rules` of a request, from a form's fields. */
export function rulesIn(fields) {
  return Object.fromEntries(
    NAMES.filter((name) => fields[name]).map((name) => [name, Number(fields[name]) || fields[name]]),
  );
}

/** Where tiles are read as digits, differences of scores run to billions and tell a player nothing. */
export const isSummed = ({ scoring }) => scoring === "sum";
