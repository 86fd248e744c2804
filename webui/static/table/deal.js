// Tapping in a deal.

import { live } from "../shared/api.js";
import { SIDES, SPOTS, cardChip, cardGrid, rankOf } from "../shared/cards.js";
import { button, h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { listOf, thisTable } from "../shared/roles.js";
import { confirmSheet, openSheet, redrawSheet, redrawing, sendAndClose } from "../shared/sheet.js";
import { tableMap } from "./places.js";

const CORNERS = Object.keys(SPOTS).filter((spot) => !SIDES.includes(spot));

export function openDeal() {
  const { undeclared } = live.state;
  if (!undeclared.length) return openDealGrid([]);
  const warning = `The cards of ${listOf(undeclared)} have not been counted. Nobody wins the match until they are.`;
  confirmSheet("Deal before counting?", warning, "Deal", () => openDealGrid([]), thisTable);
}

// The deal that lies on the table, with its Kings on their way to the corners.
export function openReplacing() {
  const { piles } = live.state;
  openDealGrid([...CORNERS, ...SIDES].flatMap((spot) => piles[spot].map((card) => [spot, card])));
}

function openDealGrid(lying) {
  const replacing = live.state.rules_on.includes("kings-replaced");
  const dealt = new Map(); // from spot to card, the newest last
  const firstFree = (spots) => spots.find((spot) => !dealt.has(spot));
  const lastKing = () => [...dealt].findLast(([spot]) => CORNERS.includes(spot));
  function lay(spot, card) {
    const replaced = replacing && rankOf(card) === "K" && SIDES.includes(spot);
    dealt.set(replaced ? firstFree(CORNERS) : spot, card);
  }
  async function pick(card) {
    const [mistaken] = [...dealt].find(([, other]) => other === card) ?? [];
    if (mistaken) dealt.delete(mistaken);
    else if (firstFree(SIDES)) lay(firstFree(SIDES), card);
    redrawSheet();
    if (firstFree(SIDES)) return;
    const corners = Object.fromEntries([...dealt].filter(([spot]) => CORNERS.includes(spot)));
    await sendAndClose("deal", { cards: SIDES.map((spot) => dealt.get(spot)), corners });
  }
  const moveKing = redrawing((corner) => {
    const [from, king] = lastKing();
    dealt.delete(from);
    dealt.set(corner, king);
  });
  function slot(spot, where) {
    if (dealt.has(spot)) return cardChip(dealt.get(spot));
    if (CORNERS.includes(spot))
      return lastKing() && button(icon("crown"), () => moveKing(spot), { "aria-label": `Move the King ${where}` });
    const next = spot === firstFree(SIDES);
    return h(
      "span",
      { class: ["slot", next && "next"] },
      next && h("b", { role: "img", "aria-label": `Next: ${where}` }, "?"),
    );
  }
  for (const [spot, card] of lying) lay(spot, card);
  const content = (state) => [
    tableMap(state, slot, "small"),
    replacing &&
      h("p", { class: "quiet" }, lastKing() ? "Tap a corner to move the King there." : "A King goes to a corner."),
    cardGrid(pick, { chosen: [...dealt.values()] }),
  ];
  openSheet(
    lying.length ? "Which card replaces the King?" : "Which cards are turned up?",
    content,
    undefined,
    thisTable,
  );
}
