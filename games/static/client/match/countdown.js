// The time that is left for a move.

import { h, setText } from "../dom.js";
import { api } from "../server.js";

export class Countdown {
  element = h("p.clock", { role: "timer" });

  draw(match) {
    const ms = api.timeLeft(match);
    const left = Math.ceil(ms / 1000);
    const parts = [Math.floor(left / 3600), Math.floor(left / 60) % 60, left % 60].slice(left < 3600 ? 1 : 0);
    setText(this.element, ms !== null ? parts.map((part) => String(part).padStart(2, "0")).join(":") : "");
    this.element.classList.toggle("urgent", ms !== null && left <= 10);
  }
}
