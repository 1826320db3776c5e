// The ways to play, what waits for the player, today's box, and matches to watch. A newcomer also gets the rules.

import { Box } from "../box.js";
import { nextBoard, nextChangeIn, playButton, streakOf, timeOf } from "../contests.js";
import { card, fill, h, icon } from "../dom.js";
import { part } from "../follow.js";
import { codeForm } from "../home/code-form.js";
import { challenges, myTurns, theirTurns } from "../home/my-matches.js";
import { waysToPlay } from "../home/new-match.js";
import { t } from "../i18n.js";
import { matchRow } from "../lists.js";
import { amHost, amSeated } from "../seating.js";
import { api } from "../server.js";
import { store } from "../store.js";

const LISTED = 3;

export function home(main, signal) {
  const ways = waysToPlay();
  const daily = part(t("Today's box could not be read."), {
    read: () => store.readDaily(),
    draw: dailyBox,
    topics: ["played"],
    expires: (box) => nextChangeIn([box]),
    signal,
  });
  const others = part(t("The public matches could not be read."), { read: readPublic, draw: publicMatches, signal });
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
    api.session ? h("h1", {}, t("Ready to roll?")) : pitch(ways.now),
    h(
      "div.grid",
      {},
      h("div", {}, api.session && ways.now, challenges(signal), myTurns(signal), today, links),
      h("div", {}, ways.withFriends, code, theirTurns(signal)),
    ),
    others.element,
  );
}

/** Without a rank or a count of players, which only the box's own screen follows. */
function dailyBox(daily) {
  const isDone = daily.me?.rank && !nextBoard(daily);
  return [
    h("p", {}, isDone ? t("You scored {total}.", daily.me) : t("The same dice for everyone.")),
    h("p.streak", {}, icon("streak"), streakOf(daily)),
    h("p.actions", {}, playButton(daily), h("a.button", { href: "/daily" }, t("Standings"))),
    h("small", {}, timeOf(daily)),
  ];
}

function readPublic() {
  const latest = async (status) => (await api.get("/matches", { query: { status, limit: LISTED } })).results;
  return Promise.all(["waiting", "playing", "finished"].map(latest));
}

function publicMatches([waiting, playing, finished]) {
  // My own are above, where they are live.
  const isOthers = (match) => match.ended_at || !(amHost(match) || amSeated(match));
  function listing(title, matches) {
    const rows = matches.filter(isOthers).map((match) => matchRow(match));
    return rows.length > 0 && card(title, h("ul.matches", {}, rows));
  }
  return h(
    "div.grid",
    {},
    listing(t("Open tables"), waiting),
    listing(t("Live now"), playing),
    listing(t("Replays"), finished),
  );
}

function pitch(play) {
  const box = new Box([1, 2, 3, 4, 5, 6, 7, 8, 9]);
  box.draw({ open: [1, 2, 3, 5, 6, 8], dice: [5, 3], picked: [3, 5] });
  box.element.inert = true;
  const rules = t(
    "Roll the dice, and shut tiles that add up to the total. When you are stuck, the open tiles are your score. The lowest score wins, and shutting every tile wins at once.",
  );
  return h(
    "section.hero",
    {},
    h("h1", {}, t("Roll. Flip. Shut them all.")),
    play,
    box.element,
    h(
      "div",
      {},
      h("p", {}, rules),
      h("p.muted", {}, t("No sign-up. Afterwards, see how much was luck, and check the dice yourself.")),
    ),
  );
}
