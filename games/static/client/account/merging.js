// Offer to bring a guest's matches to the account that they signed in to.

import { confirmed, tell } from "../dialogs.js";
import { button, form, h } from "../dom.js";
import { plural, t } from "../i18n.js";
import { api } from "../server.js";
import { store } from "../store.js";
import { askingCard, secret, submit } from "./controls.js";
import { forgetGuest, keptGuests } from "./kept-guests.js";
import { goOn } from "./sign-in.js";

export const mergeOffers = (signal) => keptGuests().map((guest) => offer(guest, signal));

function offer(guest, signal) {
  async function bring({ password }) {
    const answer = await api.post("/me/merge", { body: { token: guest.token, password } }).catch((problem) => {
      if (!problem.body?.errors?.token) throw problem;
    });
    // The token is kept even now, since the guest may be under a ban that will end.
    if (!answer) {
      const why = t("The guest is banned or gone. If an earlier try was cut off, its matches are already yours.");
      return tell(t("They cannot be brought along"), why);
    }
    forgetGuest(guest);
    store.refresh();
    const moved = plural(
      "{count} match is now in this account.",
      "{count} matches are now in this account.",
      answer.matches,
    );
    await tell(t("Brought along"), moved);
    goOn();
  }
  async function leave() {
    const loss = t(
      "You lose the matches, statistics, streak and friends of {name} for good, and cannot finish the matches that are under way.",
      guest,
    );
    if (!(await confirmed(t("Leave them behind?"), loss, t("Leave them behind")))) return;
    forgetGuest(guest);
    goOn();
  }
  return askingCard(
    t("Bring your matches along?"),
    h(
      "p",
      {},
      t("You played here as the guest {name}. Those matches, statistics and friends can join this account.", guest),
    ),
    warning(guest, signal),
    form(
      bring,
      guest.has_password && secret(t("The guest's password"), "off"),
      h("div.actions", {}, submit(t("Bring them along")), button(t("No, thanks"), leave)),
    ),
  );
}

/** Nobody can have two seats, so the guest gives up each match that it shares with the account. */
function warning(guest, signal) {
  const element = h("p.error");
  function draw() {
    const isIn = ({ host, seats }) => host === guest.id || seats.some(({ player }) => player === guest.id);
    const shared = [...store.matches.values()].filter(isIn);
    element.hidden = !shared.length;
    element.textContent = plural(
      "{name} has {count} unfinished match against this account, and will resign or leave it.",
      "{name} has {count} unfinished matches against this account, and will resign or leave them.",
      shared.length,
      guest,
    );
  }
  store.on(["matches"], draw, signal);
  draw();
  return element;
}
