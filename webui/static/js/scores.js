// The sheets for the scores of this match, and for left-over cards.

import { live } from "./api.js";
import { cardGrid, onTable, toggled } from "./cards.js";
import { button, h, plural, row } from "./dom.js";
import { openPast } from "./evenings.js";
import { atTable, thisRound } from "./roles.js";
import { download, forChips, potRule, scoreSheet } from "./score-sheet.js";
import { openSheet, redrawing, sendAndClose } from "./sheet.js";

const COUNTED_BY_RANK = ["kings-ten", "pips"];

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
    const recount = (name, seat) => state.hands[name] > 0 && button(`Count ${name}’s cards`, () => openLeftovers(seat));
    return [
      scoreSheet(state),
      potRule(state),
      h("p", { class: "quiet" }, goal(state)),
      atTable(state) && state.round_over && COUNTED_BY_RANK.includes(state.scoring) && row(state.players.map(recount)),
      row(download(state.match), button("Past games", openPast)),
    ];
  };
  openSheet("Score sheet", content, (state) => [state.match, state.round_scores, state.undeclared, state.pot]);
}

// `earlier` has the number of the round before and the player's count of cards, once the next has been dealt.
export function openLeftovers(player, earlier = null) {
  const { players, you, leftovers, hands } = live.state;
  const name = players[player];
  const [round, held] = earlier ? [earlier.round, earlier.cards] : [undefined, hands[name]];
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
  const content = (state) => [
    h("form", { class: "titled", onsubmit: total }, h("label", {}, "Type the points ", points), h("button", {}, "Set")),
    h("h3", {}, "Or tap the cards"),
    cardGrid(pick, { chosen: cards, taken: elsewhere(state).filter((card) => !cards.includes(card)) }),
    button(`Score ${cards.length} of ${plural(held, "card")}`, score, {
      class: "primary pinned",
      disabled: cards.length !== held,
    }),
  ];
  const about = (state) => [thisRound(state), !earlier && [state.round_over, state.hands[name], state.leftovers[name]]];
  openSheet(`What has ${name} left?`, content, elsewhere, about);
}
