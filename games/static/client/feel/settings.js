// Sound, vibration and reactions. Each can be turned off, for this device.

import { toggle } from "../account/controls.js";
import { t } from "../i18n.js";
import { store } from "../store.js";

/** @param {"sound" | "vibration" | "reactions"} name */
export const isOn = (name) => localStorage.getItem(name) !== "off";

export function feelSwitches(signal) {
  function switchFor(name, label) {
    function set(on) {
      localStorage.setItem(name, on ? "on" : "off");
      store.changed("settings");
    }
    return toggle(label, () => isOn(name), set, "settings", signal);
  }
  return [
    switchFor("sound", t("Sound")),
    "vibrate" in navigator && switchFor("vibration", t("Vibration")),
    switchFor("reactions", t("Players' reactions")),
  ];
}
