// Players' pictures. The server stores only a name, and each app draws its own.

import { h } from "./dom.js";
import { t } from "./i18n.js";

/** Each has a file in avatars/. */
export const AVATARS = {
  fox: t("Fox"),
  owl: t("Owl"),
  cat: t("Cat"),
  bear: t("Bear"),
  frog: t("Frog"),
  panda: t("Panda"),
  pig: t("Pig"),
  penguin: t("Penguin"),
  lion: t("Lion"),
  dog: t("Dog"),
  koala: t("Koala"),
  chick: t("Chick"),
};
const NAMES = Object.keys(AVATARS);

/** Someone who has chosen none, or one that only another app knows, gets one by their id. */
export const avatarOf = ({ id, avatar }) =>
  NAMES.includes(avatar) ? avatar : NAMES[Number.parseInt(id.slice(-6), 16) % NAMES.length];

export const picture = (name) => h("img.avatar", { src: `/static/client/avatars/${name}.svg`, alt: "" });

export const avatar = (player) => picture(avatarOf(player));

/** An empty ring for a seat that nobody has taken, or whose player is deleted. */
export function seatAvatar({ seat, kind, player, avatar: chosen, deleted }) {
  if (kind === "open" || deleted) return h("span.avatar.vacant");
  if (kind === "bot") return picture("bot");
  return player ? avatar({ id: player, avatar: chosen }) : picture(NAMES[seat % NAMES.length]);
}
