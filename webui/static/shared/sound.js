// Tones and spoken calls, for phones that have asked for them.

import { keepAwake } from "./awake.js";
import { preferences } from "./preferences.js";

const TUNES = {
  play: [880],
  turn: [587, 784],
  unsure: [659, 659],
  foul: [196, 147],
  gentle: [440, 392, 440],
  win: [523, 659, 784, 1047],
};
const NOTE_SECONDS = 0.13;
/** @type {{type: OscillatorType, gain: number}[]} */
const [LOUD, SOFT] = [
  { type: "triangle", gain: 0.25 },
  { type: "sine", gain: 0.08 },
];

let audio = null;
let hasSpoken = false;

// A phone that locks stops speaking.
export const stayAwakeForSpeech = () => keepAwake(preferences.speech && canSpeak());

// An iPhone's silent switch mutes tones, unless they count as playback. That stops other music, so only while wanted.
function overrideSilentSwitch() {
  const { audioSession } = /** @type {Navigator & {audioSession?: {type: string}}} */ (navigator);
  if (audioSession) audioSession.type = preferences.sound ? "playback" : "auto";
}

// Browsers allow sound only after a tap. An iPhone drops all speech until some has been asked for inside one.
export function wakeSound() {
  if (preferences.speech && canSpeak() && !hasSpoken) {
    speechSynthesis.speak(new SpeechSynthesisUtterance(""));
    hasSpoken = true;
  }
  overrideSilentSwitch();
  if (!preferences.sound) return;
  audio ??= new AudioContext();
  audio.resume();
}

export function playTune(cue) {
  if (!preferences.sound || audio?.state !== "running") return;
  const { type, gain } = cue === "gentle" ? SOFT : LOUD;
  TUNES[cue]?.forEach((pitch, index) => {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const tone = new OscillatorNode(audio, { type, frequency: pitch });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(gain, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 2 * NOTE_SECONDS);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 2 * NOTE_SECONDS);
  });
}

export const canSpeak = () => Boolean(window.speechSynthesis);

export const hush = () => window.speechSynthesis?.cancel();

// For what this phone's owner has just asked to hear, whether or not spoken calls are on.
export function say(words) {
  if (!canSpeak()) return;
  hush(); // speech never falls behind the table
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { lang: "en" }));
}

export const speak = (words) => preferences.speech && say(words);

// Only a call made while this page was following is sounded: none after a reload, a restart or a sleep.
export function announce(state, old, wasStale) {
  const call = state.call;
  if (!call || !old || wasStale || old.boot !== state.boot || old.call?.number === call.number) return;
  playTune(call.cue);
  speak(call.words);
}

if (preferences.speech) stayAwakeForSpeech();
