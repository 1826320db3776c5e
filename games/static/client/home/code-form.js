// Open whatever a friend sent: a code, or a whole link, perhaps inside a message.

import { field, form, go, h } from "../dom.js";
import { t } from "../i18n.js";
import { api } from "../server.js";

const ID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
const LINK = new RegExp(`/(?:(?:matches|contests|players)/${ID}|(?:invites|friends)/[\\w-]+|daily\\b)`, "i");
const FRIEND_CODE_LENGTH = 8;

export function codeForm() {
  const fault = h("p.error", { role: "alert" });
  async function open({ code }) {
    const path = await pathOf(code);
    if (path) go(path);
    else fault.textContent = t("That leads nowhere. Check it, or ask your friend to send it again.");
  }
  const attributes = { name: "code", required: true, maxlength: 1000, autocomplete: "off", spellcheck: "false" };
  const input = field(t("Invite code or link"), { ...attributes, oninput: () => fault.replaceChildren() });
  return form(open, h("div.beside", {}, input, h("button", {}, t("Open it"))), fault);
}

async function pathOf(text) {
  const link = text.match(LINK)?.[0];
  if (link) return /^\/(invites|friends)\//.test(link) ? link : link.toLowerCase();
  const code = text.normalize("NFKC").replace(/[\s\p{Dash}\p{Cf}]/gu, "");
  if (!/^[a-z0-9]{1,20}$/i.test(code)) return null;
  if (code.length === FRIEND_CODE_LENGTH) return `/friends/${code}`;
  // Asked here, so that a mistyped code is still in its field.
  try {
    await api.get("/invites/{code}", { path: { code } });
  } catch (problem) {
    if (problem.status !== 404) throw problem;
    if (!problem.body?.match) return null;
  }
  return `/invites/${code}`;
}
