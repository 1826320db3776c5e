// One match: wait, play, watch, and replay it once it is over.

import { shareButton } from "../dialogs.js";
import { button, card, fill, h, setText, showProblem } from "../dom.js";
import { feelSwitches } from "../feel/settings.js";
import { game, t } from "../i18n.js";
import { Claim } from "../match/claim.js";
import { ContestBoard } from "../match/contest-board.js";
import { Countdown } from "../match/countdown.js";
import { Lobby } from "../match/lobby.js";
import { headline, recap, sentence } from "../match/narration.js";
import { Playback } from "../match/playback.js";
import { Ratings } from "../match/ratings.js";
import { Reactions } from "../match/reactions.js";
import { Rematch } from "../match/rematch.js";
import { replay } from "../match/replay.js";
import { myStandingSeats, resign } from "../match/resign.js";
import { Result } from "../match/result.js";
import { Scores } from "../match/scores.js";
import { Seats } from "../match/seats.js";
import { isClosed, Table } from "../match/table.js";
import { describeRules } from "../rules.js";
import { nameOf, sceneAfter, sceneNow } from "../scene.js";
import { api, connection, noteSocket, signedOut } from "../server.js";
import { store } from "../store.js";

export function match(main, signal, { id }) {
  signal.addEventListener("abort", () => noteSocket(true));
  return new Promise((resolve, reject) => {
    let screen;
    const watch = api.watchMatch(
      id,
      {
        update(frame) {
          screen ??= new Screen(main, signal, frame.match);
          screen.playback.hear(frame);
          resolve(undefined);
        },
        presence: (frame) => screen.showPresence(frame),
        reaction: (frame) => screen.reactions.hear(frame),
        connected: noteSocket,
        // A device that was signed out loses sight of a private match, and has been told why.
        refused: (problem) => (screen ? signedOut.is() || showProblem(problem) : reject(problem)),
        reset: () => location.reload(),
      },
      { signal },
    );
    connection.addEventListener("back", watch.reconnect, { signal });
  });
}

class Screen {
  /** @type {number | null} How many events the replay shows, or null at its end. */
  #replayed = null;
  #logged = 0;
  #names = "";
  #wasClosed = false;
  #wasUnderWay = false;
  #signal;
  #result = new Result();
  reactions = new Reactions();
  #presence = { online: [], spectators: 0 };
  #heading = h("h1");
  #recap = h("p.recap");
  #status = h("p.status");
  #countdown = new Countdown();
  #headline = h("div.headline", {}, h("div", { role: "status" }, this.#recap, this.#status), this.#countdown.element);
  #rating = h("p.note.rating", { role: "status" });
  #scores = new Scores();
  #seats = new Seats();
  #ratings = new Ratings(() => this.#draw());
  #log = h("ol");
  #stepper = h("div");
  #analysis = h("div");

  constructor(main, signal, match) {
    const [hear, draw] = [(answer) => answer && this.playback.hear(answer), () => this.#draw()];
    this.#signal = signal;
    this.playback = new Playback(draw, signal);
    this.lobby = new Lobby(hear, signal);
    this.resign = button(t("Resign"), async () => hear(await resign(this.playback.match)), ".danger");
    this.table = new Table(match, hear, () => this.playback.proceed(), this.resign, this.#result.ribbon);
    this.claim = new Claim(hear);
    this.board = match.contest && new ContestBoard(match, () => this.playback.match && draw(), signal);
    this.onward = this.board ?? new Rematch(signal);
    this.ending = h(
      "div.ending",
      { role: "group", tabindex: -1, "aria-label": t("Result") },
      this.onward.element,
      this.#rating,
      this.#result.best,
    );
    this.share = shareButton(t("Share this match"), () => `${location.origin}/matches/${match.id}`);
    const variants = describeRules(match.seats.length === 1 ? { ...match.rules, wins_needed: 1 } : match.rules);
    const play = [
      this.#heading,
      this.reactions.bubble,
      variants.length > 0 && h("p.rules", {}, variants.join(" · ")),
      this.#headline,
      this.lobby.element,
      this.#scores.element,
      this.table.element,
      this.ending,
      this.claim.offer,
      this.reactions.buttons,
      this.claim.note,
      this.#stepper,
    ];
    const aside = [
      card(t("Seats"), this.#seats.element, this.share),
      h("details.card.feel", {}, h("summary", {}, t("Sound and reactions")), feelSwitches(signal)),
      this.#analysis,
      (this.moves = card(t("Moves"), h("div.log", { role: "log", tabindex: 0, "aria-label": t("Moves") }, this.#log))),
    ];
    main.append(h("div.columns", {}, h("div", {}, play), h("div", {}, aside)));
    store.on(["session", "blocked"], draw, signal);
    const timer = setInterval(() => this.#tick(), 250);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  showPresence(presence) {
    this.#presence = presence;
    this.#draw();
  }

  /** Draw what the playback has reached, or the replay's step, or else the match as it stands. */
  #draw() {
    const { match, events, pause, shown } = this.playback;
    const count = pause ? shown : this.#replayed;
    const [live, past] = [count === null, events.slice(0, count ?? undefined)];
    const scene = live ? sceneNow(match, events) : sceneAfter(match, past);
    const step = live ? null : past.at(-1);
    const winners = live ? match.status === "finished" && match.result.winners : step.data.winners;
    const isOver = !pause && (match.ended_at !== null || isClosed(match));

    this.#ratings.follow(match);
    if (isOver || this.board) this.onward.draw(match);
    this.#drawHeading(match, scene);
    setText(this.#recap, recap(match, live ? events : past.slice(0, -1)));
    setText(this.#status, live ? headline(match, events) : (sentence(match, step) ?? ""));
    setText(this.#rating, this.#ratings.lines.get(api.session?.player.id) ?? "");
    this.ending.hidden = !isOver;
    this.table.element.hidden = this.#scores.element.hidden = this.moves.hidden = !match.started_at;
    this.resign.hidden = !live || !myStandingSeats(match).length;
    this.share.hidden = !match.started_at || (match.visibility === "private" && !isClosed(match));
    this.lobby.draw(match);
    this.#scores.draw(match, scene, winners || []);
    this.table.draw(match, scene, live, pause);
    this.#seats.draw(match, scene, this.#presence, pause ? new Map() : this.#ratings.lines);
    this.#result.draw(match, events, isOver, live);
    this.#drawLog();
    this.#tick();
    if (isOver && match.result && !this.#analysis.hasChildNodes()) this.#addReplay();
    // Not on Rematch, which a second Enter would press.
    const hasNoFocus = document.activeElement.matches("body, .box, :disabled, [hidden], [hidden] *");
    if (isOver && this.#wasUnderWay && hasNoFocus) this.ending.focus({ preventScroll: true });
    this.#wasUnderWay = !isOver;
  }

  #drawHeading(match, scene) {
    const solo = match.seats.length === 1;
    const kind = match.rated ? t("Rated match") : solo ? t("Solo match") : t("Match");
    const round = match.rules.wins_needed > 1 && !solo && match.started_at && ` · ${t("Round {round}", scene)}`;
    const next = h("h1", {}, this.board?.title ?? [kind, round]);
    if (next.textContent === this.#heading.textContent) return;
    fill(this.#heading, ...next.childNodes);
    if (this.#heading.isConnected) document.title = `${this.#heading.textContent} · ${game}`;
  }

  #drawLog() {
    const { match, events, shown } = this.playback;
    // The log is only added to, unless it would call someone by another name now, as after a block.
    const names = match.seats.map(({ seat }) => nameOf(match, seat)).join();
    if (names !== this.#names) [this.#names, this.#logged, this.#log.textContent] = [names, 0, ""];
    if (shown === this.#logged) return;
    const lines = events.slice(this.#logged, shown).map((event) => sentence(match, event));
    this.#log.append(...lines.filter(Boolean).map((line) => h("li", {}, line)));
    this.#log.parentNode.scrollTop = this.#log.scrollHeight;
    this.#logged = shown;
  }

  #addReplay() {
    const showUpTo = (count) => {
      this.#replayed = count;
      this.#draw();
    };
    const { stepper, cards } = replay(this.playback.match, this.playback.events, showUpTo, this.#signal);
    fill(this.#stepper, stepper);
    fill(this.#analysis, cards);
  }

  /** What changes with time alone. */
  #tick() {
    const { match, events, pause } = this.playback;
    this.#countdown.draw(match);
    this.reactions.draw(match);
    this.claim.draw(match, events, !pause);
    if (this.#wasClosed === isClosed(match)) return;
    this.#wasClosed = !this.#wasClosed;
    this.#draw();
  }
}
