// Step through a finished match beside a chart of luck and mistakes.

import { button, card, h, setText } from "../dom.js";
import { part } from "../follow.js";
import { number, t } from "../i18n.js";
import { redraw } from "../redraw.js";
import { isSummed } from "../rules.js";
import { nameOf } from "../scene.js";
import { api } from "../server.js";
import { diceCard } from "./dice-check.js";
import { describeCost, describeMove, sentence } from "./narration.js";

/** `showUpTo(count)` draws the table after that many events, or as the match ended for null. */
export function replay(match, events, showUpTo, signal) {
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
  let [analysis, turnShown] = [undefined, -1];
  const { element: chart } = part(t("The analysis could not be read."), {
    // It never changes, so it is asked for once.
    read: async () => (analysis ??= await api.get("/matches/{id}/analysis", { path: { id: match.id } })),
    draw: () => drawChart(match, analysis, turnShown),
    signal,
  });

  function stepBy(change) {
    slider.value = slider.valueAsNumber + change;
    const step = steps[slider.valueAsNumber];
    const decision = analysis?.turns.flatMap((turn) => turn.decisions).find(({ seq }) => seq === step.seq);
    slider.setAttribute("aria-valuetext", sentence(match, step));
    setText(told, sentence(match, step));
    setText(judged, decision ? verdict(match.rules, analysis.goal, decision) : "");
    turnShown = events.filter((event) => event.type === "turn_ended" && event.seq < step.seq).length;
    if (analysis) redraw(chart, drawChart(match, analysis, turnShown));
    showUpTo(step === steps.at(-1) ? null : step.seq);
  }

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

function verdict(rules, goal, { best, change }) {
  if (change === 0) return t("That was the best choice.");
  return `${t("The best was {best}.", { best: describeMove(best) })} ${describeCost(rules, goal, change)}`;
}

function legend(rules, goal) {
  if (goal !== "score") return t("Percentage points of the chance to win the round, gained or lost.");
  return isSummed(rules)
    ? t("Points of score gained or lost against best play.")
    : t("A longer bar made more difference to the score.");
}

function drawChart(match, { goal, turns }, current) {
  if (!turns.length) return h("p", {}, t("No turn was played to its end."));
  const widest = Math.max(
    1e-9,
    ...turns.flatMap((turn) => [turn.luck, turn.mistakes].map((change) => Math.abs(gain(goal, change)))),
  );
  const hasFigures = goal !== "score" || isSummed(match.rules);
  const bar = (label, change) => {
    const points = gain(goal, change);
    const length = h(points < 0 ? "i.loss" : "i.gain");
    length.style.width = `${(50 * Math.abs(points)) / widest}%`;
    return [
      h("dt", {}, label),
      h(
        "dd",
        {},
        h("span.bar", {}, length),
        h("b", {}, hasFigures ? number(points, { signDisplay: "exceptZero" }) : ["−", "0", "+"][Math.sign(points) + 1]),
      ),
    ];
  };
  return [
    h("p.muted", {}, legend(match.rules, goal)),
    turns.map((turn, index) =>
      h(
        index === current ? "div.turn.current" : "div.turn",
        {},
        h("h3", {}, nameOf(match, turn.seat), match.round > 1 && h("small", {}, t("Round {round}", turn))),
        h("dl", {}, bar(t("Luck"), turn.luck), bar(t("Mistakes"), turn.mistakes)),
      ),
    ),
  ];
}
