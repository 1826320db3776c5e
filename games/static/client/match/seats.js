// Who is in a match: their tiles, whether they are here, and the way to their profile, Report and Block.

import { seatAvatar } from "../avatars.js";
import { fill, h, setText } from "../dom.js";
import { t } from "../i18n.js";
import { playerMenu } from "../people.js";
import { fullBox, nameOf } from "../scene.js";
import { api } from "../server.js";

export class Seats {
  #list = h("ol.seats");
  #watching = h("p.muted");
  #shownFor;
  element = h("div", {}, this.#list, this.#watching);

  /** `ratings` has a line for each player whose rating changed. */
  draw(match, scene, { online, spectators }, ratings) {
    const me = api.session?.player.id;
    // The links and buttons stay from move to move, or they would lose the focus.
    const people = JSON.stringify([
      me,
      match.seats.map((seat) => [nameOf(match, seat.seat), personAt(match, seat), seat.avatar]),
    ]);
    if (people !== this.#shownFor) {
      fill(
        this.#list,
        match.seats.map((seat) => row(match, seat)),
      );
    }
    this.#shownFor = people;
    match.seats.forEach(({ seat: number, kind, player, held_for }, index) => {
      const [{ open, resigned }, element] = [scene.seats[number], this.#list.children[index]];
      const notes = [
        me && player === me && t("you"),
        held_for && t("invited"),
        resigned && t("resigned"),
        !match.ended_at && kind === "player" && player !== me && (online.includes(number) ? t("online") : t("away")),
        ratings.get(player),
      ];
      setText(element.querySelector("small"), notes.filter(Boolean).join(" · "));
      const tiles = fullBox(match).map((tile) => h(open.includes(tile) ? "i" : "i.shut", {}, tile));
      const mini = fill(element.querySelector(".mini"), tiles);
      mini.setAttribute("aria-label", t("Open tiles: {tiles}", { tiles: open.join(", ") }));
      mini.hidden = !match.started_at;
    });
    setText(this.#watching, spectators > 0 ? t("Watching: {spectators}", { spectators }) : "");
  }
}

/** Who answers for a seat. A host who has no seat answers for the names that they gave to local ones. */
function personAt(match, { seat, kind, player, held_for, deleted }) {
  if (deleted) return null;
  if (player || held_for) return { id: player ?? held_for.id, name: nameOf(match, seat) };
  const hostSits = match.seats.some((other) => other.player === match.host);
  return kind === "local" && !hostSits ? { id: match.host, name: t("The host") } : null;
}

function row(match, seat) {
  const [person, name] = [personAt(match, seat), h("bdi", {}, nameOf(match, seat.seat))];
  const hasProfile = person && seat.kind !== "local" && person.id !== api.session?.player.id;
  const linked = hasProfile ? h("a.player", { href: `/players/${person.id}` }, name) : name;
  return h(
    "li",
    {},
    h("span.name", {}, seatAvatar(seat), linked, h("small")),
    h("span.mini", { role: "img" }),
    person && playerMenu(person, match.id),
  );
}
