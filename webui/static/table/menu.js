// The More sheet, this phone's own settings, and the device's health.

import { openCamera } from "../host/camera.js";
import { openFilm } from "../host/film.js";
import { openReport } from "../host/report.js";
import { openGentle, openHints, openRules, openSetup } from "../host/setup.js";
import { openUpkeep } from "../host/upkeep.js";
import { redraw, send } from "../shared/api.js";
import { button, h } from "../shared/dom.js";
import { practiseLink, tile, toggle } from "../shared/forms.js";
import { howToPlayLink } from "../shared/how-to-play-link.js";
import { phoneOptions } from "../shared/phone-options.js";
import { prefer, preferences } from "../shared/preferences.js";
import { openReading } from "../shared/reading.js";
import { openReview } from "../shared/review.js";
import { atTable, isHost, thisMatch, thisTable } from "../shared/roles.js";
import { closeSheet, confirmSheet, openSheet, redrawSheet, sendAndClose } from "../shared/sheet.js";
import { openDeal } from "./deal.js";
import { openPast } from "./evenings.js";
import { openBecomeHost, openPhones, openWatchLink } from "./joining.js";

function turnTable() {
  prefer({ quarterTurns: (preferences.quarterTurns + 1) % 4 });
  redraw();
  closeSheet();
}

const openPreferences = () => openSheet("This phone", () => phoneOptions("Reads out moves and fouls"));

function openDevice() {
  const fact = (name, value) => value != null && h("div", {}, h("dt", {}, name), h("dd", {}, value));
  const wipe = () =>
    confirmSheet(
      "Wipe everything?",
      "Every game, name, hand and picture is deleted for good, this match too.",
      "Wipe",
      () => sendAndClose("wipe"),
      thisMatch,
    );
  const content = (state) => {
    const { camera, health, panel } = state;
    return [
      h(
        "dl",
        { class: "facts" },
        fact("Camera", camera ? camera.name : "none: moves are tapped in"),
        camera && [fact("Frames a second", health.frame_rate), fact("Frames dropped", String(health.dropped ?? 0))],
        fact("Temperature", health.temperature == null ? "not known" : `${health.temperature} °C`),
        fact("Low voltage", health.low_voltage ? "yes" : "none seen"),
        fact("Lights and buzzer", panel.mock ? "on screen only" : "wired"),
      ),
      isHost(state) && [
        toggle("Mute the buzzer", null, panel.muted, (on) => send("mute", { on }).then(redrawSheet)),
        button("Wipe all games and pictures", wipe, { class: "danger" }),
      ],
    ];
  };
  openSheet("The referee", content, (state) => [state.camera?.name, state.health, state.panel.muted]);
}

export function openMenu() {
  const endRound = () =>
    confirmSheet(
      "End the round?",
      "Nobody wins, and every hand is scored.",
      "End the round",
      () => sendAndClose("end-round"),
      thisTable,
    );
  const content = (state) => {
    const playing = state.phase === "play" && atTable(state);
    const tiles = [
      isHost(state) && [
        tile("plus", "New match", openSetup),
        state.match && [
          tile("phone", "Seats and phones", openPhones),
          tile("bulb", "Who gets hints", openHints),
          tile("heart", "Gentle mode", openGentle),
        ],
        (state.camera || state.camera_kind) && tile("camera", "Camera", openCamera),
        tile("eye", "Classroom", () => location.assign("/classroom")),
      ],
      state.match &&
        state.camera &&
        atTable(state) &&
        !state.paused &&
        tile("pause", "Pause", () => sendAndClose("pause", { on: true })),
      playing && (state.moves.length ? tile("check", "End the round", endRound) : tile("redo", "Deal again", openDeal)),
      state.you.can_review && tile("bulb", "Review my round", openReview),
      state.match && [tile("crown", "Rules", openRules), tile("turn", "Turn the table", turnTable)],
      state.reading.length > 0 && tile("sound", "Read me the table", openReading),
      howToPlayLink("table", "tile"),
      practiseLink("button", "tile"),
      tile("past", "Past games", openPast),
      isHost(state) && tile("play", "Referee a video", () => openFilm(openPast)),
      tile("phone", "Sound and text", openPreferences),
      tile("eye", "Let others watch", openWatchLink),
      tile("sliders", "The referee", openDevice),
      isHost(state) && [tile("spanner", "Upkeep", openUpkeep), tile("warning", "Report a fault", openReport)],
      !isHost(state) && tile("phone", "Become the host", openBecomeHost),
    ];
    return h("div", { class: "tiles" }, tiles);
  };
  openSheet("More", content, (state) => [thisMatch(state), state.phase, state.paused, !state.moves.length]);
}
