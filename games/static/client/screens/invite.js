// Where an invite link leads. Opening it takes no seat, since chat apps open links too.

import { button, go, h, panel } from "../dom.js";
import { follow } from "../follow.js";
import { codeForm } from "../home/code-form.js";
import { t } from "../i18n.js";
import { haveName } from "../introduction.js";
import { playerLink, playerMenu } from "../people.js";
import { redraw } from "../redraw.js";
import { amAwaited, amHost, amSeated, hasFreeSeat, nameIn, personIn, termsOf } from "../seating.js";
import { api, command } from "../server.js";

export async function invite(main, signal, { code }) {
  let watch;
  const reading = follow({ read: () => matchOf(code), draw, topics: ["played"], signal });

  async function join() {
    if (!(await haveName())) return;
    try {
      enter((await command("/invites/{code}/join", { path: { code } })).match);
    } catch (problem) {
      if (!["already_started", "match_over"].includes(problem.code)) throw problem;
      await reading.now();
    }
  }

  // Back must not return to a page that only leads on.
  const enter = ({ id }) => signal.aborted || go(`/matches/${id}`, { replace: true });

  function draw(match) {
    if (!match) return main.querySelector("form") || redraw(main, wrongInvite());
    if (amSeated(match) || amHost(match)) return enter(match);
    const obstacle = obstacleTo(match);
    const mayWatch = match.visibility !== "private" && match.status !== "cancelled";
    if (match.status !== "waiting") watch?.close();
    else if (mayWatch)
      watch ??= api.watchMatch(match.id, { update: reading.quietly }, { after: match.version, signal });
    // The match's own page can then offer a seat too.
    sessionStorage.setItem(`invite:${match.id}`, code);
    redraw(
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
          mayWatch &&
            h("a.button", { href: `/matches/${match.id}` }, match.result ? t("See the replay") : t("Just watch")),
        ),
      ),
    );
  }

  main.classList.add("narrow");
  await reading.now();
}

/** Null for a code that leads nowhere. An invite that has ended still names its match, to those who may watch it. */
async function matchOf(code) {
  try {
    return await api.get("/invites/{code}", { path: { code } });
  } catch (problem) {
    if (problem.status !== 404) throw problem;
    return problem.body?.match ? api.get("/matches/{id}", { path: { id: problem.body.match } }) : null;
  }
}

function wrongInvite() {
  return panel(
    t("This invite does not work"),
    h("p", {}, t("Part of the link may be missing, or its match may be over. Ask your friend for the invite again.")),
    codeForm(),
    h("a.button", { href: "/" }, t("Start a match of your own")),
  );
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
