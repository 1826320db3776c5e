// The wooden box. Its nodes are made once and then changed, so that tiles flip and the focus stays where it is.

import { fill, h } from "./dom.js";
import { t } from "./i18n.js";

// The cells of a three-by-three grid that hold each face's pips.
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** A face of 0 is a die that is still in the air. */
const die = (face) =>
  h(
    face ? "span.die" : "span.die.flying",
    {},
    Array.from({ length: 9 }, (_, cell) => h(PIPS[face - 1]?.includes(cell) ? "i.pip" : "i")),
  );

/** The picked tiles after a tap on one, the highest first. */
export const afterTap = (picked, tile) =>
  picked.includes(tile) ? picked.filter((other) => other !== tile) : [...picked, tile].sort((a, b) => b - a);

export class Box {
  #tiles;
  #dice = h("div.dice", { role: "img" });
  #shown;

  constructor(tiles, onTap = (_tile) => {}, ...inTray) {
    this.#tiles = tiles.map((tile) =>
      h("button.tile", { type: "button", onclick: () => onTap(tile) }, h("span.flap", { "aria-hidden": "true" }, tile)),
    );
    const rack = h("div.rack", { role: "group", "aria-label": t("Tiles") }, this.#tiles);
    this.element = h("div.box", {}, rack, h("div.tray", {}, this.#dice, inTray));
    this.element.style.setProperty("--tiles", tiles.length);
  }

  draw({ open, dice, roll = 0, usable = [], picked = [], hinted = [] }) {
    this.#tiles.forEach((element, index) => {
      const tile = index + 1;
      element.disabled = !usable.includes(tile);
      element.classList.toggle("shut", !open.includes(tile));
      element.classList.toggle("hinted", hinted.includes(tile));
      element.setAttribute("aria-pressed", picked.includes(tile));
      element.setAttribute(
        "aria-label",
        open.includes(tile) ? t("Tile {tile}", { tile }) : t("Tile {tile}, shut", { tile }),
      );
    });
    // New dice tumble in, so the same roll must not be drawn twice.
    if (this.#shown === `${roll}:${dice}`) return;
    this.#shown = `${roll}:${dice}`;
    const label = dice.includes(0) ? t("Rolling") : t("Dice: {dice}", { dice: dice.join(", ") });
    fill(this.#dice, dice.map(die)).setAttribute("aria-label", label);
    this.#dice.hidden = !dice.length;
  }

  /** The highest tile that can be tapped. */
  get firstChoice() {
    return this.#tiles.findLast((tile) => !tile.disabled);
  }
}
