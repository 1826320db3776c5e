// The ways to start a match. Each says, beside its button, which of the chosen options it will use.

import { button, card, choice, field, form, go, h, same, setText } from "../dom.js";
import { bot, list, plural, t } from "../i18n.js";
import { haveName } from "../introduction.js";
import { findOpponent } from "../quick-search.js";
import { api, command } from "../server.js";
import { describeOptions, fieldsOf, optionsForm, optionsIn, remembered } from "./match-options.js";

const ME = { kind: "me" };
const MOST_SEATS = 64;
const LONGEST_NAME = 40;
// The server's clock for a public match with an open seat.
const PUBLIC_CLOCK = 60;

/** Two cards: `now` starts a match at once, and `withFriends` needs other people. */
export function waysToPlay() {
  const options = optionsForm();
  const chosen = () => optionsIn(fieldsOf(options));
  async function start(seats, changes = {}) {
    go(`/matches/${(await command("/matches", { body: { seats, ...chosen(), ...changes } })).match.id}`);
  }
  function note(say) {
    const element = h("p.chosen");
    const draw = () => setText(element, say(chosen()));
    options.addEventListener("input", draw);
    draw();
    return element;
  }
  const told = (used) => describeOptions(used).join(" · ");
  const toldAlone = (used) => told({ ...used, rules: { ...used.rules, wins_needed: 1 } });
  const toldInvited = (used) =>
    told({ ...used, clock_seconds: used.clock_seconds ?? (used.visibility === "public" && PUBLIC_CLOCK) });
  // The server's clock would run while the device is being passed.
  const toldTogether = (used) =>
    [told({ ...used, clock_seconds: undefined }), used.clock_seconds && t("no clock on one device")]
      .filter(Boolean)
      .join(" · ");

  const levels = [
    ["normal", t("normal")],
    ["easy", t("easy")],
    ["expert", t("expert")],
  ];
  const hops = way(
    ({ level }) => start([ME, { kind: "bot", level }]),
    t("Play {bot}", { bot }),
    choice(t("Level"), "level", levels),
  );
  const invite = way(
    async ({ count }) => (await haveName()) && start([ME, ...Array(Number(count) - 1).fill({ kind: "open" })]),
    t("Make an invite link"),
    choice(t("Players"), "count", same(2, 3, 4, 5, 6)),
  );
  const quick = way(
    async ({ count }) => (await haveName()) && findOpponent(Number(count)),
    t("Find an opponent"),
    choice(t("Players"), "count", same(2, 3, 4)),
    ".primary",
  );
  const section = (title, ...children) => h("div.way", {}, h("h3", {}, title), children);
  return {
    now: h(
      "section.card.play",
      { "aria-label": t("Play") },
      quick,
      h("small", {}, t("Standard rules, and 30 seconds for each move.")),
      remembered("hops-level", hops),
      note(told),
      button(t("Play alone"), () => start([ME])),
      note(toldAlone),
      h("details.match-options", {}, h("summary", {}, t("Variants and options")), options),
    ),
    withFriends: card(
      t("With friends"),
      section(t("Invite friends"), invite, note(toldInvited)),
      section(
        t("On one device"),
        together((seats) => start(seats, { clock_seconds: undefined })),
        note(toldTogether),
      ),
    ),
  };
}

const way = (submit, label, control, style = "") =>
  form(submit, h("div.beside", {}, control, h(`button${style}`, {}, label)));

/** Each name is a seat, in order, and there is no other. The player's own name is their own seat. */
function together(start) {
  const me = api.session?.player;
  const isMe = (name) => name.toLowerCase() === me?.name.toLowerCase();
  const seatOf = (name) => (isMe(name) ? ME : { kind: "local", name });
  const hint = h("small", { id: "names-hint" });
  const element = form(
    (fields) => start(namesIn(fields.names).map(seatOf)),
    field(t("Everyone's names, with commas"), {
      name: "names",
      required: true,
      autocomplete: "off",
      autocapitalize: "words",
      placeholder: "Ana, Bia, Caio",
      value: me && !me.is_guest && !me.name.includes(",") && `${me.name}, `,
      "aria-describedby": hint.id,
    }),
    h("div.beside", {}, hint, h("button", {}, t("Play together"))),
  );
  const input = remembered("local-names", element).querySelector("input");
  function check() {
    const names = namesIn(input.value);
    const fault = faultIn(names);
    const shown = list(names.map((name) => (isMe(name) ? t("{name} (you)", { name }) : name)));
    input.setCustomValidity(fault);
    setText(hint, fault || plural("{count} seat: {names}", "{count} seats: {names}", names.length, { names: shown }));
  }
  input.addEventListener("input", check);
  check();
  return element;
}

const namesIn = (text) =>
  text
    .split(/[,;，、،]/)
    .map((name) => name.trim())
    .filter(Boolean);

function faultIn(names) {
  if (names.length < 2) return t("Type two names or more, with your own if you play.");
  if (names.length > MOST_SEATS) return t("A match has at most {most} seats.", { most: MOST_SEATS });
  if (names.some((name) => [...name].length > LONGEST_NAME)) {
    return t("A name has at most {most} characters.", { most: LONGEST_NAME });
  }
  const isRepeated = new Set(names.map((name) => name.toLowerCase())).size < names.length;
  return isRepeated ? t("Two of the names are the same. Add an initial to one.") : "";
}
