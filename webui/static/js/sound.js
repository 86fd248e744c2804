// Tones and spoken calls, for phones that have asked for them.

import { preferences } from "./preferences.js";

const TUNES = {
  play: [880],
  turn: [587, 784],
  question: [659, 659],
  foul: [196, 147],
  win: [523, 659, 784, 1047],
};
const NOTE_SECONDS = 0.13;

let audio = null;
let hasSpoken = false;

// Browsers allow sound only after a tap. An iPhone drops all speech until some has been asked for inside one.
export function wakeSound() {
  if (preferences.speech && window.speechSynthesis && !hasSpoken) {
    speechSynthesis.speak(new SpeechSynthesisUtterance(""));
    hasSpoken = true;
  }
  if (!preferences.sound) return;
  audio ??= new AudioContext();
  audio.resume();
}

export function playTune(cue) {
  if (!preferences.sound || audio?.state !== "running") return;
  TUNES[cue]?.forEach((pitch, index) => {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency: pitch });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.25, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 2 * NOTE_SECONDS);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 2 * NOTE_SECONDS);
  });
}

export function speak(words) {
  if (!preferences.speech || !window.speechSynthesis) return;
  speechSynthesis.cancel(); // speech never falls behind the table
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { lang: "en" }));
}

// Only a call made while this page was following is sounded: none after a reload, a restart or a sleep.
export function announce(state, old, wasStale) {
  const call = state.call;
  if (!call || !old || wasStale || old.boot !== state.boot || old.call?.number === call.number) return;
  playTune(call.cue);
  speak(call.words);
}
