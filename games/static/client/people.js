// Show another player: a name that tells them from a namesake, and a way to report or block them.

import { avatar } from "./avatars.js";
import { confirmed, dialog, formDialog, tell } from "./dialogs.js";
import { button, choice, h } from "./dom.js";
import { list, t } from "./i18n.js";
import { api, beSomeone } from "./server.js";
import { store } from "./store.js";

/** Someone whom I have blocked could otherwise write to me by renaming themselves. */
export const shownName = ({ id, name }) => (store.blocked.has(id) ? t("Blocked player") : name);

/**
 * A username is unique. Without one, the end of the id tells two of a name apart. It is empty where the username is not
 * known, so that nobody is shown one way here and another way there.
 */
export function handleOf({ id, username = undefined }) {
  if (username === undefined || store.blocked.has(id)) return "";
  return username ? `@${username}` : `#${id.slice(-4)}`;
}

/** Their picture, name and handle, leading to their profile. */
export function playerLink(player, name = shownName(player)) {
  const words = h("span", {}, h("bdi", {}, name), " ", h("small", {}, h("bdi", {}, handleOf(player))));
  return h("a.player", { href: `/players/${player.id}` }, avatar(player), words);
}

/** A small button for beside a name, or nothing for oneself. `match` is where they were met, if anywhere. */
export function playerMenu({ id, name }, match = undefined) {
  if (id === api.session?.player.id) return null;
  const player = { id, name: shownName({ id, name }) };
  async function open() {
    const chosen = await dialog(player.name, (close) =>
      h(
        "div.menu",
        {},
        h("a.button", { href: `/players/${player.id}` }, t("See their profile")),
        button(t("Report"), () => close(() => report(player, match))),
        !store.blocked.has(id) && button(t("Block"), () => close(() => block(player)), ".danger"),
        button(t("Close"), () => close()),
      ),
    );
    await chosen?.();
  }
  const more = button("⋯", open, ".more");
  more.setAttribute("aria-label", t("More about {name}", player));
  return more;
}

export async function report(player, match = undefined) {
  const reasons = [
    ["name", t("their name")],
    ["cheating", t("cheating")],
    ["other", t("something else")],
  ];
  async function send(fields, close) {
    await beSomeone();
    close(await api.post("/reports", { body: { ...fields, player: player.id, match } }));
  }
  const sent = await formDialog(
    t("Report {name}", player),
    send,
    h("button.primary", {}, t("Send the report")),
    choice(t("Why"), "reason", reasons),
    h("label.field", {}, t("What happened (optional)"), h("textarea", { name: "text", rows: 3, maxlength: 2000 })),
  );
  if (sent) await tell(t("Thank you. The staff will look at it."));
}

export async function block(player) {
  const effect = t(
    "You will not be seated together again, and they cannot challenge you. A match that you are playing goes on. They are not told. You can undo it under Friends.",
  );
  if (!(await confirmed(t("Block {name}?", player), effect, t("Block")))) return;
  await beSomeone();
  await api.put("/me/blocks/{player}", { path: { player: player.id } });
  store.refresh();
  await tell(t("{name} is blocked.", player));
}

export function announceWinners(winners) {
  const names = list(winners);
  return winners.length > 1 ? t("{names} share the win.", { names }) : t("{names} wins.", { names });
}
