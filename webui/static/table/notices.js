// What needs a person's attention: a foul, a question, an offer, the end of a round, trouble with the device.

import { openCamera } from "../host/camera.js";
import { cameraWays, wantsCamera } from "../host/camera-ways.js";
import { openSetup } from "../host/setup.js";
import { live, send } from "../shared/api.js";
import { cardGrid, cardName, onTable, splitMove } from "../shared/cards.js";
import { button, draw, h, row } from "../shared/dom.js";
import { practiseLink } from "../shared/forms.js";
import { howToPlayLink } from "../shared/how-to-play-link.js";
import { icon } from "../shared/icons.js";
import { pictures } from "../shared/pictures.js";
import { openReview } from "../shared/review.js";
import { atTable, isHost, lyingFoul, tapping, thisRound } from "../shared/roles.js";
import { scoreSheet } from "../shared/score-sheet.js";
import { openSheet, sendAndClose } from "../shared/sheet.js";
import { openDeal, openReplacing } from "./deal.js";
import { openBecomeHost, openPhones } from "./joining.js";
import { countButtons } from "./scores.js";

/** @import {State} from "../shared/types.js" */

const primary = { class: "primary" };

const notice = (look, symbol, title, ...content) =>
  h("div", { class: ["notice", look] }, h("h2", {}, icon(symbol), title), content);

const adopt = (rule) => send("set-rule", { rule, on: true });

function openMisread() {
  const foul = lyingFoul(live.state);
  const { from, card } = splitMove(foul.move);
  if (from || !card) return send("settle-foul", { answer: "misread" });
  const settle = (really) => sendAndClose("settle-foul", { answer: "misread", card: really });
  const content = (state) => [
    cardGrid(settle, { taken: onTable(state) }),
    button("No card was played there", () => settle()),
  ];
  const about = (state) => [thisRound(state), lyingFoul(state)?.move];
  openSheet(`If not the ${cardName(card)}, what is it?`, content, undefined, about);
}

/** @param {State} state */
function foulNotice(state) {
  const foul = lyingFoul(state);
  if (!foul) return null;
  const answer = (name) => () => send("settle-foul", { answer: name });
  return notice(
    foul.gentle ? "foul gentle" : "foul",
    foul.gentle ? "undo" : "warning",
    foul.title,
    h("p", {}, foul.sentence),
    pictures(foul.picture),
    atTable(state) && [
      row(
        button("Take it back", answer("take-back"), primary),
        button("Allow it this once", answer("allow")),
        button(tapping(state) ? "I tapped it wrong" : "The camera is wrong", openMisread),
      ),
      foul.turn_of && button(`It was ${foul.turn_of}’s move`, answer("in-turn")),
      foul.rule && button(["We play that way", h("small", {}, state.house_rules[foul.rule])], () => adopt(foul.rule)),
    ],
  );
}

/** @param {State} state */
function questionNotice(state) {
  const { question } = state;
  if (!question) return null;
  const choices = question.choices.map((words, choice) => button(words, () => send("answer", { choice })));
  return notice(
    question.quiet ? "plain" : "unsure",
    question.notice ? "bulb" : "question",
    question.notice ? "How you play" : question.quiet ? "By the way" : "The referee is unsure",
    h("p", {}, question.text),
    pictures(question.picture),
    atTable(state) && row(choices),
  );
}

/** @param {State} state */
function offerNotice(state) {
  const { offer } = state;
  if (!offer) return null;
  const decline = (words) => button(words, () => send("decline", { offer: offer.id }));
  if (offer.kind === "count") {
    return notice(
      "plain",
      "question",
      "There are cards to count",
      h("p", {}, "Nobody wins the match until they are counted."),
      atTable(state) && row(countButtons(state), decline("Later")),
    );
  }
  if (offer.kind === "end-round") {
    const end = button("End the round", () => send("end-round"), primary);
    const why = "The stock is empty and nobody has played. End the round with no winner, and score every hand?";
    return notice(
      "plain",
      "question",
      "Everybody passed",
      h("p", {}, why),
      atTable(state) && row(end, decline("Play on")),
    );
  }
  return kingNotice(state, decline);
}

function kingNotice(state, decline) {
  const { kind, card, rule, other_rule: replacing } = state.offer;
  const king = (words, ...buttons) =>
    notice("plain", "crown", `The ${cardName(card)} was turned up`, h("p", {}, words), atTable(state) && row(buttons));
  if (kind === "replace") {
    const tapIn = tapping(state) && button("Tap in the new card", openReplacing, primary);
    return king("Move it to a corner, and turn up another card in its place.", tapIn, decline("Leave it"));
  }
  return king(
    ["By the standard rules it stays where it is.", atTable(state) && " May it move to a corner at your table?"],
    button("Yes, in a turn", () => adopt(rule), primary),
    replacing && button("Yes, and we turn up another", () => adopt(replacing)),
    decline("No, it stays"),
  );
}

const dealButton = (state) =>
  atTable(state) && button("Tap in the deal", openDeal, tapping(state) && !state.undeclared.length ? primary : {});

/** @param {State} state */
function startNotice(state) {
  if (state.phase === "set-up") {
    const [words, action] = isHost(state)
      ? ["Say who is playing, then deal.", button("Set up a match", openSetup, primary)]
      : [
          "No match has been set up yet. The host’s phone does that.",
          button("Become the host", openBecomeHost, primary),
        ];
    return notice("plain", "crown", "Welcome", h("p", {}, words), row(action, practiseLink("button"), howToPlayLink("table", "button")));
  }
  if (state.phase !== "deal") return null;
  return notice(
    "plain",
    "crown",
    "Ready",
    h("p", {}, "Deal seven cards each. Put the stock in the middle, and turn up four cards around it."),
    row(
      dealButton(state),
      isHost(state) && button("Give out seats", openPhones),
      isHost(state) && state.camera && !choosesCamera(state) && button("Aim the camera", openCamera),
    ),
  );
}

/** @param {State} state */
function endNotice(state) {
  if (state.phase !== "scoring" && state.phase !== "finished") return null;
  const notYet = () => send(state.winner ? "take-win-back" : "undo");
  return notice(
    "won",
    "crown",
    state.phase === "finished" ? "Final scores" : "Scores",
    scoreSheet(state, { lastRounds: 3 }),
    atTable(state) && [
      row(countButtons(state, primary)),
      row(
        !state.played_out && dealButton(state),
        state.phase === "finished" && isHost(state) && button("New match", openSetup, primary),
        button(state.winner ? "Not yet: a card is left" : "Undo", notYet),
      ),
    ],
  );
}

/** @param {State} state */
const choosesCamera = (state) => isHost(state) && wantsCamera(state) && ["set-up", "deal"].includes(state.phase);

/** @param {State} state */
const cameraNotice = (state) =>
  choosesCamera(state) && notice("plain", "camera", "Choose a camera", cameraWays(openCamera));

/** @param {State} state */
function troubles(state) {
  const said = choosesCamera(state) && state.camera_kind === "auto" ? [] : [state.camera?.problem, state.camera?.advice];
  return [said, state.problems, state.health.warnings].flat(2).filter(Boolean);
}

// What the table is waiting on, which must not appear out of sight.
const urgent = (state) =>
  String([lyingFoul(state)?.move, state.question?.quiet === false && state.question.text, state.round_over]);

/**
 * @param {HTMLElement} region
 * @param {State} state
 * @param {State | null} old
 */
export function drawNotices(region, state, old) {
  const over = state.round_over && [state.scores, state.winner, state.played_out];
  const review = state.you.can_review && state.round_over;
  const data = [state.phase, lyingFoul(state), state.question, state.offer, state.uncounted, over, review, troubles(state)];
  draw(region, [data, atTable(state), isHost(state), tapping(state), choosesCamera(state), !state.camera], () => [
    troubles(state).map((words) => h("p", { class: "trouble" }, icon("warning"), words)),
    foulNotice(state),
    questionNotice(state),
    !lyingFoul(state) && offerNotice(state),
    state.phase === "set-up" && startNotice(state),
    cameraNotice(state),
    state.phase === "deal" && startNotice(state),
    endNotice(state),
    review && button([icon("bulb"), "Review my round"], openReview),
  ]);
  if (!old || urgent(state) === urgent(old)) return;
  for (const scroller of [window, region.parentElement]) scroller.scrollTo(0, 0);
  region.querySelector(":is(.foul, .unsure) .row")?.scrollIntoView({ block: "nearest" });
}
