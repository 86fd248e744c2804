// The bar under the thumb.

import { send } from "../shared/api.js";
import { button, draw, h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { atTable, mayMove } from "../shared/roles.js";
import { openMenu } from "./menu.js";
import { openScores } from "./scores.js";

const tool = (symbol, label, onclick, disabled = false) =>
  button([icon(symbol), h("span", {}, label)], onclick, { class: "tool", disabled });

function mainButton(state) {
  if (state.paused) return button("Resume", () => send("pause", { on: false }), { class: "primary main" });
  return button("End turn", () => send("move", { move: "end" }), { class: "primary main", disabled: !mayMove(state) });
}

export function drawActions(region, state) {
  const playing = state.phase !== "set-up";
  const data = [playing, atTable(state), mayMove(state), state.can_undo, state.can_redo, state.paused];
  draw(region, data, () => [
    playing && atTable(state)
      ? [
          tool("undo", "Undo", () => send("undo"), !state.can_undo),
          tool("redo", "Redo", () => send("redo"), !state.can_redo),
          mainButton(state),
        ]
      : null,
    playing && tool("list", "Scores", openScores),
    tool("menu", "More", openMenu),
  ]);
}
