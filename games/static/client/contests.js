// What every screen says of a contest: its time, my progress, and the way to its next board.

import { button, go, h } from "./dom.js";
import { fromNow, language, number, plural, t } from "./i18n.js";
import { haveName } from "./introduction.js";
import { announceWinners, shownName } from "./people.js";
import { isSummed } from "./rules.js";
import { api, command } from "./server.js";

/** What choices cost, in points of score. A small cost must not look like none. */
export const points = (lost) =>
  number(lost, lost > 0 && lost < 0.01 ? { maximumSignificantDigits: 1 } : { maximumFractionDigits: 2 });

export function explainPar(rules) {
  const par = t("Par is what best play scores with the same dice.");
  const cost = t("Cost is how many points your choices add to a score, on average. Best play costs 0.");
  return isSummed(rules) ? `${par} ${cost}` : par;
}

export function againstPar(rules, score, par) {
  if (score === par) return t("Level with par.");
  if (!isSummed(rules)) return score < par ? t("Better than par!") : t("Worse than par.");
  const by = Math.abs(score - par);
  return score < par ? t("You beat par by {by}!", { by }) : t("That is {by} over par.", { by });
}

export const whoWon = ({ winners }) => announceWinners(winners.map(shownName));

export const boardsDone = ({ me }) => me?.results.filter(({ status }) => status === "finished").length;

/** The time at which the first of them starts or ends. */
export const nextChangeIn = (contests) =>
  contests
    .flatMap(({ status, starts_at, ends_at }) => ({ upcoming: starts_at, open: ends_at })[status] ?? [])
    .sort()[0];

/** The server names a daily box by an ISO date, which a narrow screen breaks at a hyphen. */
export function titleOf({ kind, name, date }) {
  if (kind !== "daily") return name;
  const day = new Date(date).toLocaleDateString(language, { day: "numeric", month: "short", timeZone: "UTC" });
  const year = Number(date.slice(0, 4));
  const when = year === new Date(api.now()).getUTCFullYear() ? day : `${day} ${year}`;
  return t("Daily box, {date}", { date: when.replaceAll(" ", "\u00a0") });
}

/** Today's box has a screen of its own, which shows the streak. */
export const pathOf = ({ id, kind, status }) => (kind === "daily" && status === "open" ? "/daily" : `/contests/${id}`);

export function timeOf({ status, starts_at, ends_at }) {
  const when = (time) => ({ when: fromNow(Date.parse(time) - api.now()) });
  if (status === "upcoming") return t("Starts {when}", when(starts_at));
  if (status === "open") return t("Ends {when}", when(ends_at));
  return status === "cancelled" ? t("Cancelled by the staff") : t("Ended");
}

/** The number of the board that `play` would give, or null if there is none. */
export function nextBoard({ status, boards, me }) {
  const last = me?.results.at(-1);
  const next = last?.status === "playing" ? last.board : (last?.board ?? 0) + 1;
  return status === "open" && next <= boards ? next : null;
}

export async function playNextBoard({ id }, { replace = false } = {}) {
  if (!(await haveName())) return;
  const { match } = await command("/contests/{id}/play", { path: { id } });
  go(`/matches/${match.id}`, { replace });
}

export function playButton(contest) {
  const board = nextBoard(contest);
  if (!board) return null;
  const values = { board, boards: contest.boards };
  const hasBegun = contest.me?.results.at(-1)?.status === "playing";
  return button(
    hasBegun ? t("Go on with board {board} of {boards}", values) : t("Play board {board} of {boards}", values),
    () => playNextBoard(contest),
    ".primary",
  );
}

export function streakOf({ streak = undefined }) {
  if (!streak?.days) return t("Finish all three boards to start a streak.");
  return plural(
    "Streak: {count} day. Your best: {best}.",
    "Streak: {count} days. Your best: {best}.",
    streak.days,
    streak,
  );
}

/** Ranks change as others play, and no list hears of that. So a row has them only once they are final. */
export function contestRow(contest) {
  const { me, boards, winners } = contest;
  const done = boardsDone(contest);
  const facts = [
    timeOf(contest),
    me ? t("{done} of {boards} boards", { done, boards }) : plural("{count} board", "{count} boards", boards),
    done && t("Your score: {total}", me),
    winners && me?.rank && t("Your rank: {rank}", me),
    winners?.length && whoWon(contest),
  ];
  return h(
    "li",
    { "data-row": contest.id },
    h(
      "a",
      { href: pathOf(contest) },
      h("bdi", {}, titleOf(contest)),
      h("small", {}, facts.filter(Boolean).join(" · ")),
    ),
  );
}
