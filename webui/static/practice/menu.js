// The menu, and the sheets that it opens.

import { live, send } from "../shared/api.js";
import { button, h, plural } from "../shared/dom.js";
import { tile } from "../shared/forms.js";
import { howToPlayLink } from "../shared/how-to-play-link.js";
import { icon } from "../shared/icons.js";
import { choice, phoneOptions } from "../shared/phone-options.js";
import { prefer } from "../shared/preferences.js";
import { openReading } from "../shared/reading.js";
import { potRule, scoreSheet } from "../shared/score-sheet.js";
import { closeSheet, confirmSheet, openSheet, redrawSheet } from "../shared/sheet.js";
import { review } from "./coaching.js";
import { friends, thisGame } from "./seats.js";
import { leave, openSetup } from "./setup.js";
import { viewMove } from "./viewing.js";

const PACES = { slow: "Slow", steady: "Steady", quick: "Quick" };
const RULES = [
  "Be the first with no cards. In your turn, play as many as you like.",
  "A card goes on the next higher rank of the other colour: a red 8 on a black 9. Aces are low.",
  "A King from your hand starts an empty corner.",
  "A whole pile may move onto another that its bottom card fits. Any card fills the gap.",
  "Tap a card or pile and then a place that lights up, or drag it there. A wrong try costs nothing.",
  "When somebody goes out, the cards that the others still hold count against them.",
];

export const goal = ({ target, rounds, scoring }) =>
  `Playing to ${target ?? plural(rounds, "round")}. The ${scoring === "chips" ? "highest" : "lowest"} total wins.`;

const list = (lines) => h("ul", { class: "rules" }, lines.map((line) => h("li", {}, line)));

function openRules() {
  openSheet("Rules", ({ rules_on: on = [], house_rules: words, draw_rules: ways }) => [
    list([...RULES, ...(on.some((rule) => ways.includes(rule)) ? [] : ["Ending your turn draws a card."])]),
    on.length > 0 && [h("h3", {}, "House rules"), list(on.map((rule) => words[rule]))],
  ]);
}

function openScores() {
  const content = (state) => [
    scoreSheet(state),
    potRule(state),
    h("p", { class: "quiet" }, goal(state)),
    h("a", { class: "button", href: "/api/practice/record", download: true }, "Download the record"),
  ];
  openSheet("Scores", content, (state) => [state.round_scores, state.pot], thisGame);
}

function openSettings() {
  function setPace(pace) {
    prefer({ practicePace: pace });
    send("pace", { pace }).then(redrawSheet);
  }
  const content = (state) => [
    choice("The computers’ pace", PACES, state.practice.pace, setPace),
    phoneOptions("Reads out moves, and the card that you draw"),
  ];
  openSheet("Pace, sound and text", content, (state) => state.practice.pace, thisGame);
}

function handOverButton(player, name) {
  const handOver = async () => (await send("hand-over", { player })) && closeSheet();
  const warning = `A computer takes ${name}’s cards, for the rest of this game.`;
  const label = `Play on without ${name}`;
  return button(label, () => confirmSheet(`${label}?`, warning, "Play on", handOver, thisGame));
}

export function openMenu() {
  const content = (state) => {
    const absent = (seat) => handOverButton(seat, state.players[seat]);
    return [
      h(
        "div",
        { class: "tiles" },
        tile("plus", "New game", openSetup),
        tile("crown", "Scores", openScores),
        tile("list", "Moves", () => viewMove(live.state.log.length - 1)),
        howToPlayLink("practice", "tile"),
        tile("cards", "Rules", openRules),
        tile("sound", "Read me the table", openReading),
        tile("sliders", "Pace, sound and text", openSettings),
        state.you.can_review && tile("bulb", "Review my round", review),
        tile("close", "Leave this game", leave),
        h("a", { class: "button tile", href: "/" }, icon("camera"), "The real table"),
      ),
      friends(state).map(absent),
    ];
  };
  openSheet("Practice", content, (state) => [state.you.can_review, state.practice.levels], thisGame);
}
