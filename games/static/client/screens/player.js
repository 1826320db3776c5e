// A player's profile: their statistics, how I have done against them, and what I can do about them.

import { button, card, figure, fill, h, panel } from "../dom.js";
import { challengeLink, followRelations, friendButtons, standing } from "../friendship.js";
import { percent, t } from "../i18n.js";
import { block, handleOf, report } from "../people.js";
import { redraw } from "../redraw.js";
import { api, unlessMissing } from "../server.js";

export async function player(main, signal, { id }) {
  main.classList.add("narrow");
  const path = { id };
  const profile = await api.get("/players/{id}", { path }).catch(unlessMissing);
  if (!profile) return fill(main, gone());
  const isMe = profile.id === api.session?.player.id;
  const [record, relation] = await Promise.all([
    api.session && !isMe ? api.get("/players/{id}/head-to-head", { path }) : null,
    isMe ? null : relationTo(profile, signal),
  ]);
  fill(
    main,
    panel(
      h("bdi", {}, profile.name),
      h("p.muted", {}, h("bdi", {}, handleOf(profile)), profile.is_guest && ` · ${t("Guest")}`),
      isMe ? h("a.button", { href: "/account" }, t("Edit my account")) : [relation.said, relation.actions],
    ),
    record && headToHead(record),
    card(t("Statistics"), statistics(profile)),
    relation?.guards,
  );
}

async function relationTo(profile, signal) {
  const [said, actions, guards] = [h("p", { role: "status" }), h("div.actions.wide"), h("div.actions")];
  const reread = await followRelations((relations) => {
    const relation = relations.get(profile.id);
    const state = relation?.state;
    redraw(said, state === "friend" && relation.last_seen && `${t("Your friend")} · `, standing(relation));
    redraw(
      actions,
      state !== "blocked" && challengeLink(profile, state === "received" ? "" : ".primary"),
      relation?.match && h("a.button", { href: `/matches/${relation.match}` }, t("Watch")),
      friendButtons(profile, state, () => reread()),
    );
    redraw(
      guards,
      button(t("Report"), () => report(profile)),
      state !== "blocked" && button(t("Block"), () => block(profile), ".danger"),
    );
  }, signal);
  return { said, actions, guards };
}

function headToHead({ matches, wins, losses, draws }) {
  return card(
    t("Head to head"),
    matches
      ? h("dl.tally", {}, figure(t("You won"), wins), figure(t("Draws"), draws), figure(t("They won"), losses))
      : h("p.muted", {}, t("You have not finished a match together yet.")),
  );
}

function statistics({ rating, stats }) {
  return h(
    "dl.tally",
    {},
    figure(t("Rating"), rating, String),
    figure(t("Matches"), stats.matches),
    figure(t("Wins"), stats.wins),
    figure(t("Boxes shut"), stats.boxes_shut),
    figure(t("Average score"), stats.average_score),
    figure(t("Accuracy"), stats.accuracy, percent),
  );
}

function gone() {
  return panel(
    t("There is no such player"),
    h("p", {}, t("They may have deleted their account.")),
    h("a.button", { href: "/friends" }, t("Go to Friends")),
  );
}
