// Play my costliest decisions again, one position at a time.

import { Box } from "../box.js";
import { points } from "../contests.js";
import { button, fill, h, table } from "../dom.js";
import { number, t } from "../i18n.js";
import { describeMove } from "../match/narration.js";
import { describeRules } from "../rules.js";
import { fullBox } from "../scene.js";
import { api } from "../server.js";

export async function practice(main) {
  const all = api.session ? (await api.get("/me/mistakes", { query: { limit: 100 } })).results : [];
  // A timeout or a resignation has nothing to teach.
  const mistakes = all.filter(({ chosen }) => chosen.tiles || chosen.dice);
  const stage = h("div");
  let right = 0;
  main.classList.add("narrow");
  fill(main, h("h1", {}, t("Practice")), stage);

  async function ask(index) {
    if (index === mistakes.length) return fill(stage, ending(right, mistakes.length)).querySelector("a").focus();
    const mistake = mistakes[index];
    const { wins_needed, ...rules } = mistake.rules;
    const { choices } = await api.get("/solve", {
      query: { ...rules, open: mistake.open.join(), total: mistake.total ?? undefined },
    });
    const next = (wasRight) => {
      right += wasRight;
      return button(index + 1 < mistakes.length ? t("Next position") : t("Finish"), () => ask(index + 1), ".primary");
    };
    const heading = h(
      "h2",
      { tabindex: -1 },
      t("Position {number} of {count}", { number: index + 1, count: mistakes.length }),
    );
    fill(stage, heading, question(mistake, choices, next));
    if (index) heading.focus();
  }
  await ask(0);
}

function question(mistake, choices, next) {
  const { open, total, rules } = mistake;
  const box = new Box(
    fullBox(mistake),
    undefined,
    h("p.asked", {}, total ? t("You rolled {total}. What do you shut?", { total }) : t("How many dice do you roll?")),
  );
  box.draw({ open, dice: [] });
  const [options, verdict] = [h("div.actions.options"), h("div", { role: "status" })];

  function answer(picked) {
    const cost = picked.value - choices[0].value;
    const mine = { chosen: describeMove(mistake.chosen), cost: points(mistake.change) };
    box.draw({ open, dice: [], hinted: choices[0].tiles ?? [], picked: picked.tiles ?? [] });
    const rows = choices.map((move) =>
      h(
        move === picked ? "tr.mine" : "tr",
        {},
        h("th", { scope: "row" }, describeMove(move)),
        h("td", {}, number(move.value, { maximumFractionDigits: 2, minimumFractionDigits: 2 })),
      ),
    );
    fill(
      verdict,
      h(
        cost ? "p" : "p.good",
        {},
        cost
          ? t("That loses {cost}. The best is {best}.", { cost: points(cost), best: describeMove(choices[0]) })
          : t("That is the best choice."),
      ),
    );
    const onward = next(!cost);
    options.className = "";
    fill(
      options,
      h("p.actions", {}, onward, h("a.button", { href: `/matches/${mistake.match}` }, t("See the match"))),
      h("p.muted", {}, t("In the match you chose {chosen}, which lost {cost}.", mine)),
      table([t("Choice"), t("Average score")], h("tbody", {}, rows)),
    );
    onward.focus({ preventScroll: true });
  }

  // The solver lists the best first, which would give it away.
  const inOrder = choices.toSorted((one, other) =>
    describeMove(one).localeCompare(describeMove(other), undefined, { numeric: true }),
  );
  fill(
    options,
    inOrder.map((move) => button(describeMove(move), () => answer(move))),
  );
  return h(
    "div.practice",
    {},
    h("p.muted", {}, describeRules({ ...rules, wins_needed: 1 }).join(" · ")),
    box.element,
    verdict,
    options,
  );
}

function ending(right, count) {
  const text = count
    ? t("You found the best choice in {right} of {count}.", { right, count })
    : t("No mistakes to practise. Those from your solo matches and boards will show here.");
  return h(
    "div.card",
    {},
    h("p", {}, text),
    h("p.actions", {}, h("a.button.primary", { href: "/daily" }, t("Play the daily box"))),
  );
}
