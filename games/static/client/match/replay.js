// Step through a finished match beside a chart of luck and mistakes.

import { button, card, explain, fill, h, setText } from "../dom.js";
import { number, t } from "../i18n.js";
import { nameOf } from "../scene.js";
import { api } from "../server.js";
import { diceCard } from "./dice-check.js";
import { describeMove, sentence } from "./narration.js";

/** `showUpTo(count)` draws the table after that many events, or as the match ended for null. */
export function replay(match, events, showUpTo) {
  const steps = events.filter((event) => sentence(match, event));
  // The headline reads the step out, but may be scrolled out of sight.
  const [told, judged] = [h("span"), h("span", { role: "status" })];
  const slider = h("input", {
    type: "range",
    min: 0,
    max: steps.length - 1,
    value: steps.length - 1,
    "aria-label": t("Step"),
    oninput: () => stepBy(0),
  });
  const chart = h("div");
  let analysis = { turns: [] };

  function stepBy(change) {
    slider.value = slider.valueAsNumber + change;
    const step = steps[slider.valueAsNumber];
    const decision = analysis.turns.flatMap((turn) => turn.decisions).find(({ seq }) => seq === step.seq);
    slider.setAttribute("aria-valuetext", sentence(match, step));
    setText(told, sentence(match, step));
    setText(judged, decision ? verdict(analysis.goal, decision) : "");
    const turnsBefore = events.filter((event) => event.type === "turn_ended" && event.seq < step.seq).length;
    for (const [index, row] of [...chart.querySelectorAll(".turn")].entries())
      row.classList.toggle("current", index === turnsBefore);
    showUpTo(step === steps.at(-1) ? null : step.seq);
  }

  api.get("/matches/{id}/analysis", { path: { id: match.id } }).then(
    (answer) => fill(chart, drawChart(match, (analysis = answer))),
    (problem) => fill(chart, h("p.error", {}, explain(problem))),
  );
  const controls = h(
    "div.stepper",
    {},
    button(t("Back"), () => stepBy(-1)),
    slider,
    button(t("Next"), () => stepBy(1)),
  );
  return {
    stepper: card(t("Replay"), controls, h("p.told", {}, told, " ", judged)),
    cards: [card(t("Luck and mistakes"), chart), diceCard(match, events)],
  };
}

/** In points, with more being better for every goal. */
const gain = (goal, change) => (goal === "score" ? -change : 100 * change);

function verdict(goal, { best, change }) {
  if (change === 0) return t("That was the best choice.");
  const cost = number(-gain(goal, change), { maximumSignificantDigits: 2 });
  return t("The best was {best}; this cost {cost} points.", { best: describeMove(best), cost });
}

function drawChart(match, { goal, turns }) {
  if (!turns.length) return h("p", {}, t("No turn was played to its end."));
  const widest = Math.max(
    1e-9,
    ...turns.flatMap((turn) => [turn.luck, turn.mistakes].map((change) => Math.abs(gain(goal, change)))),
  );
  const bar = (label, change) => {
    const points = gain(goal, change);
    const length = h(points < 0 ? "i.loss" : "i.gain");
    length.style.width = `${(50 * Math.abs(points)) / widest}%`;
    return [
      h("dt", {}, label),
      h("dd", {}, h("span.bar", {}, length), h("b", {}, number(points, { signDisplay: "exceptZero" }))),
    ];
  };
  return [
    h(
      "p.muted",
      {},
      goal === "score"
        ? t("Points of score gained or lost against best play.")
        : t("Percentage points of the chance to win the round, gained or lost."),
    ),
    turns.map((turn) =>
      h(
        "div.turn",
        {},
        h("h3", {}, nameOf(match, turn.seat), match.round > 1 && h("small", {}, t("Round {round}", turn))),
        h("dl", {}, bar(t("Luck"), turn.luck), bar(t("Mistakes"), turn.mistakes)),
      ),
    ),
  ];
}
