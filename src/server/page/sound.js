// The click of a stone, synthesised so that there is no file to load.

import { preferences } from "./preferences.js";

const SECONDS = 0.09;

/** @type {AudioContext | undefined} */
let audio;

export function playMoveSound() {
  // A browser lets a page make no sound before its user has touched it.
  if (!preferences.sound || navigator.userActivation?.hasBeenActive === false) return;
  audio ??= new AudioContext();
  const start = audio.currentTime;
  const envelope = new GainNode(audio);
  envelope.gain.setValueAtTime(0.25, start).exponentialRampToValueAtTime(0.001, start + SECONDS);
  envelope.connect(audio.destination);
  // Partials that are no multiples of each other sound like wood, not like a note.
  for (const frequency of [420, 1130, 2310]) {
    const partial = new OscillatorNode(audio, { frequency });
    partial.connect(envelope);
    partial.start(start);
    partial.stop(start + SECONDS);
  }
}
