// What the game sounds and feels like. The notes are made here, so there is no file to load.

import { isOn } from "./settings.js";

/**
 * `notes` are semitones above middle C, one every `beat` seconds. `pulses` are milliseconds of vibration and of rest.
 * @type {Record<string, {wave: OscillatorType, beat: number, notes: number[], pulses?: number[]}>}
 */
const TUNES = {
  roll: { wave: "triangle", beat: 0.045, notes: [-5, 2, -8, -1] },
  flip: { wave: "triangle", beat: 0.05, notes: [-10] },
  reaction: { wave: "sine", beat: 0.07, notes: [19, 24] },
  loss: { wave: "sine", beat: 0.22, notes: [3, -1, -5] },
  win: { wave: "triangle", beat: 0.12, notes: [7, 12, 16, 19], pulses: [80, 60, 160] },
  shut: { wave: "triangle", beat: 0.07, notes: [0, 2, 4, 7, 9, 12, 16, 19, 24], pulses: [30, 40, 30, 40, 30, 40, 300] },
  best: { wave: "sine", beat: 0.11, notes: [19, 24, 28, 24, 31], pulses: [50, 50, 50] },
  streak: { wave: "triangle", beat: 0.1, notes: [12, 12, 14, 19], pulses: [40, 60, 80, 60, 120] },
  victory: { wave: "triangle", beat: 0.15, notes: [7, 7, 7, 12, 7, 12, 16, 19], pulses: [150, 80, 150, 80, 400] },
};
const VOLUME = 0.14;

/** @type {AudioContext | undefined} */
let audio;

export function play(name) {
  // A browser allows neither before the page has been touched.
  if (document.hidden || navigator.userActivation?.hasBeenActive === false) return;
  const { wave, beat, notes, pulses } = TUNES[name];
  if (pulses && isOn("vibration")) navigator.vibrate?.(pulses);
  if (!isOn("sound")) return;
  audio ??= new AudioContext();
  audio.resume().catch(() => null);
  for (const [index, note] of notes.entries()) {
    const [start, length] = [audio.currentTime + index * beat, beat * (index === notes.length - 1 ? 4 : 1.5)];
    const oscillator = new OscillatorNode(audio, { type: wave, frequency: 261.63 * 2 ** (note / 12) });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(VOLUME, start).exponentialRampToValueAtTime(0.001, start + length);
    oscillator.connect(volume).connect(audio.destination);
    oscillator.start(start);
    oscillator.stop(start + length);
  }
}
