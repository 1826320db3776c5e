// Tournaments: mine, the public ones, and making a new one.

import { contestRow } from "../contests.js";
import { card, choice, explain, field, fill, form, go, h, same } from "../dom.js";
import { plural, t } from "../i18n.js";
import { paged } from "../lists.js";
import { ruleFields, rulesIn } from "../rules.js";
import { api, command } from "../server.js";

const HOUR_MS = 3_600_000;

export async function contests(main) {
  const lists = h("div");
  fill(main, h("h1", {}, t("Tournaments")), h("div.grid", {}, lists, newTournament()));
  const reading = [
    listing(t("Open to all"), api.get("/contests")),
    api.session && listing(t("Yours"), api.get("/me/contests", { query: { limit: 10 } })),
  ];
  fill(lists, await Promise.all(reading.reverse()));
}

async function listing(title, reading) {
  try {
    const [page, rows] = [await reading, h("ul.contests")];
    return page.results.length > 0 && card(title, rows, paged(page, rows, contestRow));
  } catch (problem) {
    return card(title, h("p.error", {}, explain(problem)));
  }
}

function newTournament() {
  async function make(fields) {
    const ends_at = new Date(api.now() + Number(fields.hours) * HOUR_MS).toISOString();
    const body = { name: fields.name, boards: Number(fields.boards), rules: rulesIn(fields), ends_at };
    go(`/contests/${(await command("/contests", { body })).id}`);
  }
  const lengths = [
    [1, t("an hour")],
    ...[1, 3, 7, 14].map((days) => [24 * days, plural("{count} day", "{count} days", days)]),
  ];
  return card(
    t("Make a tournament"),
    h("p.muted", {}, t("Send its link to friends. Everyone plays the same boards, whenever they like.")),
    form(
      make,
      field(t("Its name"), { name: "name", required: true, maxlength: 60, autocomplete: "off" }),
      choice(t("Boards"), "boards", same(1, 3, 5, 9, 18), 5),
      choice(t("It lasts"), "hours", lengths, 24 * 7),
      h("details.rules", {}, h("summary", {}, t("Variants")), ruleFields()),
      h("button.primary", {}, t("Make it")),
    ),
  );
}
