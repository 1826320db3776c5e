// Check an ended match's dice in this browser, and say what was found.

import { button, card, h, setText } from "../dom.js";
import { t } from "../i18n.js";
import { nameOf } from "../scene.js";
import { api } from "../server.js";

export function diceCard(match, events) {
  const result = h("p", { role: "status" });
  // `events` grows when a rematch is offered, and `match` stays as it was.
  async function check() {
    const checked = await api.checkDice({ match, events: events.slice(0, match.version) });
    result.className = checked.ok ? "good" : "error";
    setText(
      result,
      checked.ok ? explainSuccess(checked) : `${t("The check failed!")} ${explainFault(match, events, checked)}`,
    );
  }
  return card(
    t("Fair dice"),
    h(
      "p.muted",
      {},
      t("The server committed to a secret before the first roll. Your browser can now work out every die from it."),
    ),
    h("p", {}, button(t("Check the dice"), check)),
    result,
  );
}

function explainSuccess(checked) {
  const said = t("Every roll follows from the secret. Rolls checked: {rolls}.", checked);
  return checked.reseeds ? `${said} ${t("The secret was replaced when the site was restored from a backup.")}` : said;
}

function explainFault(match, events, checked) {
  const { fault, seq } = checked;
  const data = events[seq - 1]?.data;
  const roll = data?.roll && { roll: data.roll, name: nameOf(match, data.seat) };
  if (fault === "no_secret") return t("The server has not shown its secret.");
  if (fault === "missing_events") return t("Some of the moves are missing.");
  if (fault === "commitment") return t("The secret is not the one that the server committed to.");
  if (!roll) return t("A roll that this device made is missing.");
  return fault === "nonce"
    ? t("Roll {roll}, by {name}, does not use the last random number (nonce) that a player sent.", roll)
    : t("The dice of roll {roll}, by {name}, do not follow from the secret.", roll);
}
