// One position on the box: tap tiles or choose the dice, and then see how good that was.

import { afterTap, Box } from "../box.js";
import { fill, h, once, setText, table } from "../dom.js";
import { play } from "../feel/sounds.js";
import { bot, number, percent, t } from "../i18n.js";
import { describeCost, describeMove } from "../match/narration.js";
import { describeRules, isSummed } from "../rules.js";
import { fullBox } from "../scene.js";

/** `onAnswer(wasRight)` returns the button that leads on. */
export function question(position, choices, onAnswer) {
  const { open, total, rules, aim } = position;
  // Only the total is known, and any dice that make it ask the same question.
  const dice = total ? [Math.ceil(total / 2), Math.floor(total / 2)].filter(Boolean) : [];
  let picked = [];
  const fitting = () => choices.filter(({ tiles }) => tiles && picked.every((tile) => tiles.includes(tile)));
  const complete = () => fitting().find(({ tiles }) => tiles.length === picked.length);
  const roll = (count, label) => once(label, () => answer(choices.find((choice) => choice.dice === count)));
  const rolls = h("div.actions", { hidden: Boolean(total) }, roll(2, t("Roll the dice")), roll(1, t("Roll one die")));
  const shut = once("", () => answer(complete()), ".primary");
  const front = h("div.actions.front", {}, shut);
  const box = new Box(fullBox(position), pick, rolls, front);
  const verdict = h("div.verdict", { role: "group", tabindex: -1, "aria-label": t("Result") });

  function draw() {
    box.draw({ open, dice, picked, usable: fitting().flatMap(({ tiles }) => tiles) });
    shut.hidden = !complete();
    setText(shut, t("Shut {tiles}", { tiles: picked.join(" + ") }));
  }

  function pick(tile) {
    picked = afterTap(picked, tile);
    draw();
  }

  /** The way on is outside the box and has not the focus, so that no second tap or Enter can press it. */
  function answer(choice) {
    const [best] = choices;
    const isRight = choice.value === best.value;
    rolls.hidden = true;
    box.draw({ open, dice, picked, hinted: (isRight ? choice : best).tiles });
    const words = isRight ? t("That is the best choice.") : t("The best is {best}.", { best: describeMove(best) });
    fill(front, h(isRight ? "p.ribbon.ribbon-win" : "p.ribbon.ribbon-loss", {}, h("b", {}, words)));
    fill(
      verdict,
      !isRight && h("p", {}, describeCost(rules, aim?.goal ?? "score", choice.value - best.value)),
      h("p.actions", {}, onAnswer(isRight), h("a.button", { href: `/matches/${position.match}` }, t("See the match"))),
      h("p.muted", {}, t("In the match you chose {chosen}.", { chosen: describeMove(position.chosen) })),
      worths(position, choices, choice),
    );
    verdict.setAttribute("aria-label", words);
    verdict.focus({ preventScroll: true });
    play(isRight ? "reaction" : "flip");
  }

  draw();
  return h(
    "div.practice",
    {},
    h("p.muted", {}, [situation(aim), ...describeRules({ ...rules, wins_needed: 1 })].join(" · ")),
    h("p.asked", {}, total ? t("You rolled {total}. What do you shut?", { total }) : t("How many dice do you roll?")),
    h("div.table", {}, box.element),
    verdict,
  );
}

function situation(aim) {
  if (!aim) return t("Playing for the lowest score");
  return aim.best === null
    ? t("Against {bot}, and you play first", { bot })
    : t("Against {bot}, with {best} to beat", { bot, best: aim.best });
}

function worths({ aim, rules }, choices, chosen) {
  const digits = isSummed(rules) ? 2 : 0;
  const worth = aim
    ? percent
    : (value) => number(value, { maximumFractionDigits: digits, minimumFractionDigits: digits });
  const row = (choice) =>
    h(
      choice === chosen ? "tr.mine" : "tr",
      {},
      h("th", { scope: "row" }, describeMove(choice)),
      h("td", {}, worth(choice.value)),
    );
  return table([t("Choice"), aim ? t("Chance to win") : t("Average score")], h("tbody", {}, choices.map(row)));
}
