// What waits for the player, today's box, the ways to play, and matches to watch. A newcomer gets the pitch first.

import { Box } from "../box.js";
import { nextBoard, playButton, streakOf, timeOf } from "../contests.js";
import { button, card, explain, fill, h } from "../dom.js";
import { codeForm } from "../home/code-form.js";
import { challenges, myTurns, theirTurns } from "../home/my-matches.js";
import { waysToPlay } from "../home/new-match.js";
import { plural, t } from "../i18n.js";
import { matchRow } from "../lists.js";
import { redraw } from "../redraw.js";
import { api } from "../server.js";
import { store } from "../store.js";

const LISTED = 3;

export function home(main, signal) {
  const ways = waysToPlay();
  const isNew = !api.session;
  const daily = part(dailyBox, t("Today's box could not be read."));
  // A page that is opened again the next morning must not offer yesterday's box.
  store.on(["refresh"], daily.load, signal);
  const today = card(t("Today's box"), daily.element);
  today.classList.add("today");
  const links = h(
    "p.home-links",
    {},
    h("a.button", { href: "/contests" }, t("Tournaments")),
    h("a.button", { href: "/practice" }, t("Practice")),
  );
  const code = h("details.card.code", {}, h("summary", {}, t("I have an invite code")), codeForm());
  main.classList.add("home");
  fill(
    main,
    isNew ? pitch(ways.alone) : h("h1", {}, t("Ready to roll?")),
    h(
      "div.grid",
      {},
      h("div", {}, challenges(signal), myTurns(signal), today, links, isNew && ways.others()),
      h("div", {}, !isNew && ways.others(ways.alone), ways.quick, code, theirTurns(signal)),
    ),
    part(publicMatches, t("The public matches could not be read.")).element,
  );
}

/** A part of the screen that loads, fails and is tried again by itself. */
function part(draw, failure) {
  const element = h("div");
  async function load() {
    try {
      redraw(element, await draw());
    } catch (problem) {
      if (!problem.code) reportError(problem);
      fill(element, h("p.muted", {}, `${failure} ${explain(problem)}`), button(t("Try again"), load));
    }
  }
  load();
  return { element, load };
}

async function dailyBox() {
  const daily = await store.readDaily();
  const isDone = daily.me?.rank && !nextBoard(daily);
  return [
    h("p", {}, isDone ? t("You scored {total}, which ranks you {rank}.", daily.me) : t("The same dice for everyone.")),
    h("p.streak", {}, streakOf(daily)),
    h("p.actions", {}, playButton(daily), h("a.button", { href: "/daily" }, t("Standings"))),
    h("small", {}, `${timeOf(daily)} · ${plural("{count} player", "{count} players", daily.players)}`),
  ];
}

async function publicMatches() {
  const latest = async (status) => (await api.get("/matches", { query: { status, limit: LISTED } })).results;
  const [waiting, playing, finished] = await Promise.all(["waiting", "playing", "finished"].map(latest));
  const listing = (title, matches) => matches.length > 0 && card(title, h("ul.matches", {}, matches.map(matchRow)));
  return h(
    "div.grid",
    {},
    listing(t("Open tables"), waiting),
    listing(t("Live now"), playing),
    listing(t("Replays"), finished),
  );
}

function pitch(playAlone) {
  const box = new Box([1, 2, 3, 4, 5, 6, 7, 8, 9]);
  box.draw({ open: [1, 2, 3, 5, 6, 8], dice: [5, 3], picked: [3, 5] });
  box.element.inert = true;
  const rules = t(
    "Roll the dice, and shut tiles that add up to the total. When you are stuck, the open tiles are your score. The lowest score wins, and shutting every tile wins at once.",
  );
  return h(
    "section.hero",
    {},
    h(
      "div",
      {},
      h("h1", {}, t("Roll. Flip. Shut them all.")),
      h("p", {}, rules),
      playAlone,
      h("p.muted", {}, t("No sign-up. Afterwards, see how much was luck, and check the dice yourself.")),
    ),
    box.element,
  );
}
