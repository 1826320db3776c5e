// What waits for the player, live from the store: challenges, rematch offers and turns.

import { button, card, fill, go, h, setText } from "../dom.js";
import { t } from "../i18n.js";
import { matchRow } from "../lists.js";
import { playerLink, playerMenu } from "../people.js";
import { amAwaited, isMyTurn, personIn, termsOf } from "../seating.js";
import { command } from "../server.js";
import { store } from "../store.js";

const FIRST_FEW = 4;

/** Call `draw` now and at each change to what `read` gives. Drawing the same again would take the focus away. */
function live(signal, topics, read, draw) {
  const element = h("div");
  let shownFor;
  function update() {
    const matches = read();
    const state = matches.map(({ id, version }) => `${id} ${version}`).join();
    if (state === shownFor) return;
    shownFor = state;
    const focused = element.querySelector("a:focus")?.getAttribute("href");
    fill(element, matches.length > 0 && draw(matches));
    if (focused) element.querySelector(`a[href="${focused}"]`)?.focus({ preventScroll: true });
  }
  store.on(topics, update, signal);
  update();
  return element;
}

/** Draws a card of the first few, or of all once that has been asked for. */
function shortList(title, drawRow) {
  let isWhole = false;
  return (matches) => {
    const rows = h("ul.matches", {}, matches.slice(0, isWhole ? undefined : FIRST_FEW).map(drawRow));
    const more = button(t("Show all {count}", { count: matches.length }), () => {
      isWhole = true;
      rows.append(...matches.slice(FIRST_FEW).map(drawRow));
      rows.children[FIRST_FEW].querySelector("a")?.focus();
      more.remove();
    });
    return card(title, rows, !isWhole && matches.length > FIRST_FEW && more);
  };
}

const deadline = ({ turn }) => turn?.deadline ?? "never";
const byUrgency = (one, other) =>
  deadline(one).localeCompare(deadline(other)) || other.updated_at.localeCompare(one.updated_at);
const mine = (keep) => () => [...store.matches.values()].filter(keep).sort(byUrgency);

export const myTurns = (signal) => live(signal, ["matches"], mine(isMyTurn), shortList(t("Your move"), matchRow));

export function theirTurns(signal) {
  const waitsForOthers = (match) => !isMyTurn(match) && !amAwaited(match);
  return live(signal, ["matches"], mine(waitsForOthers), shortList(t("Waiting for others"), matchRow));
}

export function challenges(signal) {
  const news = h("p.lobby-news", { role: "status" });
  const readAgain = () => store.readChallenges().catch(() => null);

  async function answer(/** @type {"join" | "decline"} */ name, { id }) {
    setText(news, "");
    try {
      await command(`/matches/{id}/${name}`, { path: { id } });
      if (name === "join") go(`/matches/${id}`);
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
      {},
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
  const offers = live(signal, ["challenges"], () => store.challenges, shortList(t("A seat is held for you"), row));
  return [news, offers];
}
