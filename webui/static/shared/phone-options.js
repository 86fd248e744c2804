// The switches for what this phone remembers for itself.

import { h } from "./dom.js";
import { select, toggle } from "./forms.js";
import { prefer, preferences } from "./preferences.js";
import { playTune, speak, wakeSound } from "./sound.js";

const THEMES = { auto: "As the phone", light: "Light", dark: "Dark" };

export const choice = (label, ...rest) => h("div", { class: "titled" }, label, select(label, ...rest));

function setSound(sound) {
  prefer({ sound });
  wakeSound();
  setTimeout(() => playTune("turn"), 100);
}

function setSpeech(speech) {
  prefer({ speech });
  speak("Spoken calls are on.");
}

// `spoken` says what this page reads out.
export const phoneOptions = (spoken) => [
  toggle("Sounds", "For a play, a turn, a foul and a win", preferences.sound, setSound),
  toggle("Spoken calls", spoken, preferences.speech, setSpeech),
  toggle("Large text", null, preferences.text === "large", (on) => prefer({ text: on ? "large" : "normal" })),
  choice("Colours", THEMES, preferences.theme, (theme) => prefer({ theme })),
];
