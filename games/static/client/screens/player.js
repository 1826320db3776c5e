// A player's profile: their statistics, how I have done against them, and what I can do about them.

import { avatar } from "../avatars.js";
import { button, card, figure, fill, h, panel, setText } from "../dom.js";
import { follow } from "../follow.js";
import { challengeLink, friendButtons, readRelations, standing } from "../friendship.js";
import { percent, t } from "../i18n.js";
import { block, handleOf, report } from "../people.js";
import { redraw } from "../redraw.js";
import { api, unlessMissing } from "../server.js";

export async function player(main, signal, { id }) {
  main.classList.add("narrow");
  const path = { id };
  const [picture, name, about, said] = [h("span"), h("bdi"), h("p.muted"), h("p", { role: "status" })];
  const [actions, rest] = [h("div.actions.wide"), h("div")];
  const top = panel([picture, name], about, said, actions);

  async function read() {
    const profile = await api.get("/players/{id}", { path }).catch(unlessMissing);
    if (!profile || !api.session || id === api.session.player.id) return { profile };
    const [record, relations] = await Promise.all([api.get("/players/{id}/head-to-head", { path }), readRelations()]);
    return { profile, record, relation: relations.get(id) };
  }

  function draw({ profile, record, relation }) {
    if (!profile) return redraw(main, gone());
    const [isMe, state] = [id === api.session?.player.id, relation?.state];
    redraw(picture, avatar(profile));
    setText(name, profile.name);
    redraw(about, h("bdi", {}, handleOf(profile)), profile.is_guest && ` · ${t("Guest")}`);
    redraw(said, state === "friend" && relation.last_seen && `${t("Your friend")} · `, standing(relation));
    redraw(
      actions,
      isMe
        ? h("a.button", { href: "/account" }, t("Edit my account"))
        : [
            state !== "blocked" && challengeLink(profile, state === "received" ? "" : ".primary"),
            relation?.match && h("a.button", { href: `/matches/${relation.match}` }, t("Watch")),
            friendButtons(profile, state, reading.now),
          ],
    );
    const guards = [
      button(t("Report"), () => report(profile)),
      state !== "blocked" && button(t("Block"), () => block(profile), ".danger"),
    ];
    const note = h("small.footnote", {}, t("Daily boxes and tournaments are not counted here."));
    redraw(
      rest,
      record && headToHead(record),
      card(t("Statistics"), statistics(profile), note),
      !isMe && h("div.actions", {}, guards),
    );
    if (!top.isConnected) fill(main, top, rest);
  }

  const reading = follow({ read, draw, topics: ["friends", "played", "me", "session"], signal });
  await reading.now();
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
    figure(t("Finished matches"), stats.matches),
    figure(t("Wins"), stats.wins),
    figure(t("Boxes shut"), stats.boxes_shut),
    figure(t("Average score"), stats.average_score),
    figure(t("Best choices"), stats.accuracy, percent),
  );
}

function gone() {
  return panel(
    t("There is no such player"),
    h("p", {}, t("They may have deleted their account.")),
    h("a.button", { href: "/friends" }, t("Go to Friends")),
  );
}
