// What waits for the player, live from the store: challenges, rematch offers and turns.

import { button, card, h, setText } from "../dom.js";
import { t } from "../i18n.js";
import { haveName } from "../introduction.js";
import { matchRow } from "../lists.js";
import { enterMatch } from "../match/short-offer.js";
import { playerLink, playerMenu } from "../people.js";
import { redraw } from "../redraw.js";
import { amAwaited, isMyTurn, personIn, termsOf } from "../seating.js";
import { command } from "../server.js";
import { store } from "../store.js";

const FIRST_FEW = 4;

/** A card of the first few of what `read` gives, or of all once that has been asked for. It is drawn at each `topic`. */
function liveList(title, read, drawRow, topic, signal) {
  const element = h("div");
  let isWhole = false;
  function showAll() {
    isWhole = true;
    draw();
    element.querySelectorAll("[data-row]")[FIRST_FEW]?.querySelector("a")?.focus();
  }
  function draw() {
    const matches = read();
    const rows = matches.slice(0, isWhole ? undefined : FIRST_FEW).map((match) => drawRow(match));
    const more = rows.length < matches.length && button(t("Show all {count}", { count: matches.length }), showAll);
    redraw(element, rows.length > 0 && card(title, h("ul.matches", {}, rows), more));
  }
  store.on([topic, "blocked", "minute"], draw, signal);
  draw();
  return element;
}

const deadline = ({ turn }) => turn?.deadline ?? "never";
const byUrgency = (one, other) =>
  deadline(one).localeCompare(deadline(other)) || other.updated_at.localeCompare(one.updated_at);
const mine = (keep) => () => [...store.matches.values()].filter(keep).sort(byUrgency);

export const myTurns = (signal) => liveList(t("Your move"), mine(isMyTurn), matchRow, "matches", signal);

export function theirTurns(signal) {
  const waitsForOthers = (match) => !isMyTurn(match) && !amAwaited(match);
  return liveList(t("Waiting for others"), mine(waitsForOthers), matchRow, "matches", signal);
}

export function challenges(signal) {
  const news = h("p.lobby-news", { role: "status" });
  const readAgain = () => store.readChallenges().catch(() => null);

  async function answer(/** @type {"join" | "decline"} */ name, { id }) {
    setText(news, "");
    if (name === "join" && !(await haveName())) return;
    try {
      const { match } = await command(`/matches/{id}/${name}`, { path: { id } });
      if (name === "join") enterMatch(match, signal);
      else setText(news, t("You declined."));
    } catch (problem) {
      if (problem.code === "unreachable") throw problem;
      await readAgain();
      if (store.challenges.some((match) => match.id === id)) throw problem;
      setText(news, t("That offer is no longer open."));
    }
    await readAgain();
  }

  function row(match) {
    const seated = match.seats.filter((seat) => seat.player && !seat.deleted).map(personIn);
    return h(
      "li.held-seat",
      { "data-row": match.id },
      h("b", {}, match.rematch_of ? t("A rematch") : t("A challenge")),
      seated
        .slice(0, FIRST_FEW)
        .map((player) => h("div.seat-line", {}, playerLink(player), playerMenu(player, match.id))),
      termsOf(match),
      h(
        "div.actions",
        {},
        button(t("Accept"), () => answer("join", match), ".primary"),
        button(t("Decline"), () => answer("decline", match)),
        h("a.button", { href: `/matches/${match.id}` }, t("Look")),
      ),
    );
  }

  store.on(["notice"], ({ type, title }) => type === "challenge_declined" && setText(news, title), signal);
  const offers = liveList(t("A seat is held for you"), () => store.challenges, row, "challenges", signal);
  return [news, offers];
}
