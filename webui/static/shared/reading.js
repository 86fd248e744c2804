// The table in sentences, aloud and as text.

import { live } from "./api.js";
import { button, h } from "./dom.js";
import { icon } from "./icons.js";
import { openSheet } from "./sheet.js";
import { canSpeak, hush, say } from "./sound.js";

const readOut = () => say(live.state.reading.join(" "));

export function openReading() {
  const content = ({ reading }) => [
    reading.map((line) => h("p", { class: "read-out" }, line)),
    canSpeak() && button([icon("sound"), "Read it again"], readOut),
  ];
  const sheet = openSheet(
    "The table",
    content,
    (state) => state.reading,
    (state) => state.reading.length > 0,
  );
  sheet.onClose = hush;
  readOut();
}
