// Where a shared friend link leads. Opening it makes no guest and sends no request.

import { field, fill, form, h, panel } from "../dom.js";
import { challengeLink, followRelations, friendButtons } from "../friendship.js";
import { t } from "../i18n.js";
import { playerLink, playerMenu } from "../people.js";
import { redraw, showAgain } from "../redraw.js";
import { api, beSomeone } from "../server.js";
import { store } from "../store.js";
import { myCode } from "./friends.js";

const plain = (code) => code.replace(/[\s-]/g, "").toUpperCase();
const toFriends = () => h("a.button", { href: "/friends" }, t("Go to Friends"));

export async function friendLink(main, signal, parts) {
  main.classList.add("narrow");
  const code = plain(parts.code);
  if (!/^[A-Z0-9]{8}$/.test(code)) return fill(main, nobody());
  const me = await store.readMe();
  if (!me) return fill(main, welcome());
  if (me.code === code) {
    const advice = h("p", {}, t("Send it to someone, and they can add you as a friend."));
    return fill(main, panel(t("This is your own link"), advice, toFriends()), myCode(me));
  }
  // The search also gives usernames that start so, and those are not whom the link is from.
  const [player] = (await api.get("/players", { query: { q: code, limit: 1 } })).results;
  if (!player || plain(player.username ?? "").startsWith(code)) return fill(main, nobody());

  const [said, actions] = [h("p", { role: "status" }), h("div.actions.wide")];
  const reread = await followRelations((relations) => {
    const state = relations.get(player.id)?.state;
    const words = {
      friend: t("You are friends."),
      sent: t("Your request is sent. You will hear when it is accepted."),
      received: t("Wants to be your friend"),
      blocked: t("Blocked"),
    };
    redraw(said, words[state] ?? t("Add them, to challenge each other and compare results."));
    const buttons = state === "friend" ? [challengeLink(player)] : friendButtons(player, state, () => reread());
    if (state !== "sent") buttons[0].classList.add("primary");
    redraw(actions, buttons, toFriends());
  }, signal);
  const who = h("div.from", {}, playerLink(player), playerMenu(player));
  fill(main, panel(t("A friend's link"), who, said, actions));
}

function nobody() {
  const why = t("It may be mistyped, or its player may have left or be blocked by you. Ask for the link again.");
  return panel(t("Nobody has this friend code"), h("p", {}, why), toFriends());
}

/** Only a player may look a code up. */
function welcome() {
  async function begin({ name }) {
    await beSomeone({ name });
    showAgain();
  }
  return panel(
    t("A friend wants to play with you"),
    h("p", {}, t("Go on as a guest to see who it is. You need no account.")),
    form(
      begin,
      field(t("Your name, so that they know you"), { name: "name", autocomplete: "nickname" }),
      h(
        "div.actions.wide",
        {},
        h("button.primary", {}, t("Go on as a guest")),
        h("a.button", { href: `/account?${new URLSearchParams({ next: location.pathname })}` }, t("Sign in")),
      ),
    ),
  );
}
