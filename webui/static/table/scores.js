// The sheets for the scores of this match, and for left-over cards.

import { live } from "../shared/api.js";
import { cardGrid, onTable, toggled } from "../shared/cards.js";
import { button, h, plural, row } from "../shared/dom.js";
import { select } from "../shared/forms.js";
import { atTable, thisRound } from "../shared/roles.js";
import { download, forChips, potRule, scoreSheet } from "../shared/score-sheet.js";
import { openSheet, redrawing, sendAndClose } from "../shared/sheet.js";
import { openPast } from "./evenings.js";

/** @import {State} from "../shared/types.js" */

const COUNTED_BY_RANK = ["kings-ten", "pips"];

/** @param {State} state */
function goal(state) {
  const { target, rounds, simulated } = state;
  const ends = [target && `when somebody reaches ${target}`, rounds && `after ${plural(rounds, "round")}`].filter(
    Boolean,
  );
  const best = forChips(state) ? "highest" : "lowest";
  return `The ${best} total wins.${simulated && !target ? "" : ` The match ends ${ends.join(", or ")}.`}`;
}

export function openScores() {
  const content = (state) => {
    if (!state.match) return h("p", {}, "No match has been set up.");
    const corrections = Object.entries(state.left_in_hand).flatMap(([round, hands]) =>
      hands.map((held, seat) => held > 0 && [`${round} ${seat}`, `Round ${round}: ${state.players[seat]}`]),
    );
    const choices = Object.fromEntries([["", "Correct a round’s points…"], ...corrections.filter(Boolean)]);
    function correct(choice) {
      const [round, player] = choice.split(" ").map(Number);
      openLeftovers(round, player);
    }
    return [
      scoreSheet(state),
      potRule(state),
      h("p", { class: "quiet" }, goal(state)),
      atTable(state) && corrections.length > 0 && [
        row(countButtons(state)),
        select("Correct a round’s points", choices, "", correct),
      ],
      row(download(state.match), button("Past games", openPast)),
    ];
  };
  openSheet("Score sheet", content, (state) => [state.match, state.round_scores, state.uncounted, state.pot]);
}

export const countButtons = (state, looks) =>
  (state.uncounted ?? []).map(({ round, player }) => {
    const label = `Count ${player}’s cards${round === state.round ? "" : ` of round ${round}`}`;
    return button(label, () => openLeftovers(round, state.players.indexOf(player)), looks);
  });

/**
 * @param {number} round
 * @param {number} player
 */
function openLeftovers(round, player) {
  const { players, you, leftovers, scoring } = live.state;
  const [name, earlier, held] = [players[player], round < live.state.round, live.state.left_in_hand[round][player]];
  const own = you.seat === player && !you.conflict && you.hand;
  let cards = (!earlier && (leftovers[name] || own)) || [];
  const elsewhere = (state) =>
    earlier ? [] : [...onTable(state), ...players.flatMap((other) => (other !== name && state.leftovers[other]) || [])];
  const pick = redrawing((card) => (cards = toggled(cards, card)));
  const points = h("input", { type: "number", min: 0, max: 999, required: true, inputmode: "numeric" });
  const total = (event) => {
    event.preventDefault();
    sendAndClose("set-points", { player, round, points: points.valueAsNumber });
  };
  const score = () => sendAndClose("leftovers", { player, round, cards });
  const label = h("label", {}, "Type the points ", points);
  const form = h("form", { class: "titled", onsubmit: total }, label, h("button", {}, "Set"));
  const content = (state) => [
    form,
    COUNTED_BY_RANK.includes(scoring) && [
      h("h3", {}, "Or tap the cards"),
      cardGrid(pick, { chosen: cards, taken: elsewhere(state).filter((card) => !cards.includes(card)) }),
      button(`Score ${cards.length} of ${plural(held, "card")}`, score, {
        class: "primary pinned",
        disabled: cards.length !== held,
      }),
    ],
  ];
  const about = (state) => [thisRound(state), state.left_in_hand?.[round]?.[player], !earlier && state.leftovers?.[name]];
  openSheet(earlier ? `What had ${name} left in round ${round}?` : `What has ${name} left?`, content, elsewhere, about);
}
