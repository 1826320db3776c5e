// Tournaments: mine, the public ones, and making a new one.

import { contestRow, nextChangeIn } from "../contests.js";
import { card, choice, field, fill, form, go, h, same } from "../dom.js";
import { pages, part } from "../follow.js";
import { plural, t } from "../i18n.js";
import { haveName } from "../introduction.js";
import { ruleFields, rulesIn } from "../rules.js";
import { api, command } from "../server.js";

const HOUR_MS = 3_600_000;

export function contests(main, signal) {
  const lists = [
    api.session && listing(t("Yours"), () => api.get("/me/contests", { query: { limit: 10 } }), signal),
    listing(t("Open to all"), () => api.get("/contests"), signal),
  ];
  fill(main, h("h1", {}, t("Tournaments")), h("div.grid", {}, h("div", {}, lists), newTournament()));
}

function listing(title, readFirst, signal) {
  const paged = pages(readFirst);
  const draw = (page, reading) =>
    page.results.length > 0 &&
    card(title, h("ul.contests", {}, page.results.map(contestRow)), paged.more(page, reading));
  const expires = (page) => nextChangeIn(page.results);
  return part(t("The tournaments could not be read."), { read: paged.read, draw, topics: ["played"], expires, signal })
    .element;
}

function newTournament() {
  async function make(fields) {
    if (!(await haveName())) return;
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
