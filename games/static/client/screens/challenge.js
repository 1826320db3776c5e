// /new?for=PLAYER: choose the rules and a clock, and challenge that player.

import { fill, form, h } from "../dom.js";
import { optionFields, optionsIn, remembered } from "../home/match-options.js";
import { t } from "../i18n.js";
import { haveName } from "../introduction.js";
import { enterMatch } from "../match/short-offer.js";
import { playerLink, playerMenu } from "../people.js";
import { api, command, unlessMissing } from "../server.js";

export async function challenge(main, signal) {
  const id = new URLSearchParams(location.search).get("for")?.toLowerCase();
  if (!id || id === api.session?.player.id) return nobody(main, t("Choose whom to challenge among your friends."));
  const player = /^[0-9a-f-]{36}$/.test(id) && (await api.get("/players/{id}", { path: { id } }).catch(unlessMissing));
  if (!player) return nobody(main, t("There is no such player. They may have deleted their account."));

  const refusal = h("div", { role: "alert" });
  async function send(fields) {
    fill(refusal);
    if (!(await haveName())) return;
    const seats = /** @type {const} */ ([{ kind: "me" }, { kind: "open", for: id }]);
    try {
      const { match } = await command("/matches", { body: { seats: [...seats], ...optionsIn(fields) } });
      enterMatch(match, signal, { replace: true });
    } catch (problem) {
      fill(refusal, explainRefusal(problem, player));
      refusal.scrollIntoView({ block: "nearest" });
    }
  }
  const [clock, rounds, variants] = optionFields();
  const choices = form(
    send,
    h("div.option-fields", {}, clock, rounds),
    h("p.muted", {}, t("The match starts as soon as they accept. Choose a short clock only if you are both here.")),
    h("details.match-options", {}, h("summary", {}, t("Variants")), h("div.option-fields", {}, variants)),
    h("p", {}, h("button.primary", {}, t("Send the challenge"))),
    refusal,
  );
  remembered("challenge-options", choices);
  // Variants kept from the last challenge must not apply unseen.
  const details = choices.querySelector("details");
  details.open = [...details.querySelectorAll("select")].some((select) => select.selectedIndex > 0);
  main.classList.add("narrow");
  fill(
    main,
    h("h1", {}, t("New challenge")),
    h("div.card", {}, h("div.seat-line.rival", {}, playerLink(player), playerMenu(player)), choices),
  );
}

/** Throws any problem that it has no better words for. */
function explainRefusal(problem, player) {
  const say = (text, href, label) => [h("p.error", {}, text), h("a.button", { href }, label)];
  if (problem.code === "already_challenged") {
    const text = t("{name} has not yet answered your last challenge.", player);
    return say(text, `/matches/${problem.body.match}`, t("See that challenge"));
  }
  if (problem.code !== "not_invited") throw problem;
  const text = t("You cannot challenge {name}. Some players take challenges only from friends.", player);
  return say(text, `/players/${player.id}`, t("See their profile"));
}

function nobody(main, text) {
  main.classList.add("narrow");
  fill(
    main,
    h("h1", {}, t("New challenge")),
    h("p", {}, text),
    h("a.button.primary", { href: "/friends" }, t("Find a friend")),
  );
}
