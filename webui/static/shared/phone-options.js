// The switches for what this phone remembers for itself.

import { canKeepAwake } from "./awake.js";
import { h } from "./dom.js";
import { select, toggle } from "./forms.js";
import { prefer, preferences } from "./preferences.js";
import { redrawSheet } from "./sheet.js";
import { canSpeak, playTune, speak, stayAwakeForSpeech, wakeSound } from "./sound.js";

const THEMES = { auto: "As the phone", light: "Light", dark: "Dark" };
const SCREEN_ON = {
  iPhone: "open Settings, Display & Brightness, Auto-Lock, and choose Never. Low Power Mode must be off.",
  Android: "open Settings, Display, Screen timeout, and choose the longest time.",
};

export const choice = (label, ...rest) => h("div", { class: "titled" }, label, select(label, ...rest));

/** @param {boolean} sound */
function setSound(sound) {
  prefer({ sound });
  wakeSound();
  setTimeout(() => playTune("turn"), 100);
}

/** @param {boolean} speech */
function setSpeech(speech) {
  prefer({ speech });
  speak("Spoken calls are on.");
  stayAwakeForSpeech();
  redrawSheet();
}

function screenAdvice() {
  if (canKeepAwake) return h("p", { class: "quiet" }, "This page keeps the screen on, so that the calls go on.");
  const way = ([phone, steps]) => h("p", {}, h("b", {}, `${phone}: `), steps);
  return h(
    "div",
    { class: "lesson", role: "note" },
    h("p", {}, "The calls stop when the screen goes dark, and this page cannot keep it on. To keep it on yourself:"),
    Object.entries(SCREEN_ON).map(way),
    h("small", {}, "Change it back after the game."),
  );
}

// `spoken` says what this page reads out.
export const phoneOptions = (spoken) => [
  toggle("Sounds", "For a play, a turn, a foul and a win", preferences.sound, setSound),
  toggle("Spoken calls", spoken, preferences.speech, setSpeech),
  preferences.speech && canSpeak() && screenAdvice(),
  toggle("Large text", null, preferences.text === "large", (on) => prefer({ text: on ? "large" : "normal" })),
  choice("Colours", THEMES, preferences.theme, (theme) => prefer({ theme })),
];
