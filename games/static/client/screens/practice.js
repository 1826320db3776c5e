// Play my costliest decisions again, one position at a time, until I get each right.

import { attempt, button, fill, h, once, showProblem } from "../dom.js";
import { bot, plural, t } from "../i18n.js";
import { choicesIn, forgetLearnt, markLearnt, readPositions, roundOf, withoutLearnt } from "../practice/positions.js";
import { question } from "../practice/question.js";
import { showAgain, showAgainForAnother } from "../redraw.js";
import { api } from "../server.js";

export async function practice(main, signal) {
  const all = api.session ? await readPositions() : [];
  const readUnlearnt = async () => (all.length ? withoutLearnt(all) : []);
  const atFirst = await readUnlearnt();
  const [round, stage] = [roundOf(atFirst), h("div")];
  let [asked, right, saving] = [0, 0, Promise.resolve()];
  main.classList.add("narrow");
  showAgainForAnother(signal);
  fill(main, h("h1", {}, t("Practice")), stage);

  /** The next that has not been learnt meanwhile, on another device. */
  async function ask(from, unlearnt) {
    const index = round.findIndex((position, place) => place >= from && unlearnt.includes(position));
    const heading = h("h2", { tabindex: -1 });
    if (index < 0) {
      fill(
        heading,
        asked
          ? t("You found the best choice in {right} of {count}.", { right, count: asked })
          : t("Nothing to practise"),
      );
      fill(stage, h("div.card", {}, heading, ending(all.length, unlearnt.length)));
    } else {
      fill(heading, t("Position {number} of {count}", { number: index + 1, count: round.length }));
      fill(
        stage,
        heading,
        question(round[index], await choicesIn(round[index]), (wasRight) => answered(index, wasRight)),
      );
    }
    if (from) heading.focus();
  }

  function answered(index, wasRight) {
    [asked, right] = [asked + 1, right + Number(wasRight)];
    if (wasRight) saving = markLearnt(round[index]).then(() => undefined, showProblem);
    return once(
      index + 1 < round.length ? t("Next position") : t("Finish"),
      attempt(async () => ask(index + 1, await saving.then(readUnlearnt))),
      ".primary",
    );
  }

  await ask(0, atFirst);
}

function ending(count, left) {
  const daily = h(left ? "a.button" : "a.button.primary", { href: "/daily" }, t("Play the daily box"));
  if (!count) {
    const text = t("Your mistakes will show here: those that you make alone, in contests and against {bot}.", { bot });
    return [h("p", {}, text), h("p.actions", {}, daily)];
  }
  const learnt = plural(
    "You have learnt {learnt} of {count} position.",
    "You have learnt {learnt} of {count} positions.",
    count,
    { learnt: count - left },
  );
  const again = left
    ? button(t("Practise the rest"), showAgain, ".primary")
    : button(t("Start over"), () => forgetLearnt().then(showAgain));
  return [h("p", {}, learnt), h("p.actions", {}, again, daily)];
}
