// The rules, clock and audience of a new match. This browser keeps what was last chosen.

import { button, choice, h } from "../dom.js";
import { duration, t } from "../i18n.js";
import { describeRules, ruleField, ruleFields, rulesIn } from "../rules.js";
import { describeClock } from "../seating.js";

const CLOCKS = [15, 60, 3600, 86_400];

/** Give a form's fields the values that they last had, and keep each change. */
export function remembered(key, form) {
  const kept = JSON.parse(localStorage.getItem(key) ?? "{}");
  for (const field of form.querySelectorAll("[name]")) {
    const fits = !field.options || [...field.options].some(({ value }) => value === kept[field.name]);
    if (field.name in kept && fits) field.value = kept[field.name];
  }
  form.addEventListener("input", () => localStorage.setItem(key, JSON.stringify(fieldsOf(form))));
  return form;
}

export const fieldsOf = (form) => Object.fromEntries(new FormData(form));

export function optionFields() {
  return [
    choice(t("Clock"), "clock_seconds", [["", t("none")], ...CLOCKS.map((seconds) => [seconds, duration(seconds)])]),
    ruleField("wins_needed"),
    ruleFields(),
  ];
}

/** The body of a request for a match, but for its seats. */
export function optionsIn(fields) {
  const { clock_seconds, visibility } = fields;
  return { rules: rulesIn(fields), clock_seconds: Number(clock_seconds) || undefined, visibility };
}

/** A phrase for each choice that is not the usual one. */
export function describeOptions({ rules, clock_seconds, visibility }) {
  const audience = { public: t("everyone can watch"), private: t("only the players can watch") }[visibility];
  return [...describeRules(rules), clock_seconds && describeClock(clock_seconds), audience].filter(Boolean);
}

export function optionsForm() {
  const audiences = [
    ["unlisted", t("anyone with the link")],
    ["public", t("everyone")],
    ["private", t("only the players")],
  ];
  function reset() {
    form.reset();
    form.dispatchEvent(new Event("input"));
  }
  const form = h(
    "form",
    {},
    h("div.option-fields", {}, optionFields(), choice(t("Who can watch"), "visibility", audiences)),
    button(t("Use the standard rules"), reset),
  );
  return remembered("match-options", form);
}
