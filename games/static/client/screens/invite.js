// Where an invite link leads. Opening it takes no seat, since chat apps open links too.

import { button, fill, go, h, panel } from "../dom.js";
import { t } from "../i18n.js";
import { playerLink, playerMenu } from "../people.js";
import { amAwaited, amHost, amSeated, hasFreeSeat, nameIn, personIn, termsOf } from "../seating.js";
import { api, command } from "../server.js";

export async function invite(main, signal, { code }) {
  const match = await matchOf(code);
  const path = `/matches/${match.id}`;
  // Back must not return to a page that only leads on.
  const enter = () => signal.aborted || go(path, { replace: true });
  if (amSeated(match) || amHost(match)) return enter();

  async function join() {
    try {
      await command("/invites/{code}/join", { path: { code } });
      enter();
    } catch (problem) {
      if (!["already_started", "match_over"].includes(problem.code)) throw problem;
      if (!signal.aborted) go(location.pathname, { replace: true });
    }
  }
  const obstacle = obstacleTo(match);
  const mayWatch = match.visibility !== "private" && match.status !== "cancelled";
  main.classList.add("narrow");
  fill(
    main,
    panel(
      obstacle ?? t("You are invited"),
      termsOf(match),
      h(
        "ol.invited",
        {},
        match.seats.map((seat) => seatLine(match, seat)),
      ),
      h(
        "div.actions",
        {},
        obstacle
          ? h("a.button.primary", { href: "/" }, t("Start a match of your own"))
          : button(t("Take a seat"), join, ".primary"),
        mayWatch && h("a.button", { href: path }, match.result ? t("See the replay") : t("Just watch")),
      ),
    ),
  );
}

/** An invite that has ended still names its match, to those who may watch it. */
async function matchOf(code) {
  try {
    return await api.get("/invites/{code}", { path: { code } });
  } catch (problem) {
    if (!problem.body?.match) throw problem;
    return api.get("/matches/{id}", { path: { id: problem.body.match } });
  }
}

function obstacleTo(match) {
  if (match.status === "cancelled") return t("This match was cancelled");
  if (match.status === "playing") return t("This match has already started");
  if (match.status !== "waiting") return t("This match is over");
  return hasFreeSeat(match) || amAwaited(match) ? null : t("Every seat is taken or held");
}

function seatLine(match, seat) {
  const player = seat.player && personIn(seat);
  const line = player ? [playerLink(player), playerMenu(player)] : h("bdi", {}, nameIn(match, seat));
  return h(seat.kind === "open" ? "li.seat-line.muted" : "li.seat-line", {}, line);
}
