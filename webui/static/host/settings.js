// The device's settings file as a form. Only what was changed is sent, and the device checks it.

import { attempt, posting, request } from "../shared/api.js";
import { h } from "../shared/dom.js";
import { group, select, toggle } from "../shared/forms.js";
import { icon } from "../shared/icons.js";
import { isHost } from "../shared/roles.js";
import { openSheet } from "../shared/sheet.js";
import { toast } from "../shared/toast.js";

const PATH = "/api/upkeep/settings";
const PINS = { foul: "Foul light", unsure: "Unsure light", buzzer: "Buzzer", button: "Button" };
const SEATS = [0, 1, 2, 3, 4];

const field = (label, detail, control) =>
  h("label", { class: "field" }, h("span", {}, label, detail && h("small", {}, detail)), control);

// An empty box is null. Anything else that is no number goes as it is, for the device to say what is wrong.
function numberField(label, detail, value, empty, onchange) {
  const read = (text) => (text ? (Number.isFinite(Number(text)) ? Number(text) : text) : null);
  const oninput = (event) => onchange(read(event.target.value.trim().replace(",", ".")));
  return field(label, detail, h("input", { inputmode: "decimal", maxlength: 8, placeholder: empty, value, oninput }));
}

export async function openSettings(showUpkeep) {
  const saved = await attempt(PATH);
  if (!saved) return;
  const { camera, panel, pins } = saved;
  const changes = {};
  const set = (section, key) => (value) => ((changes[section] ??= {})[key] = value);
  const seats = SEATS.map((seat) => pins.seats[seat] ?? null);
  const setSeat = (seat) => (pin) => set("pins", "seats")(Object.assign(seats, { [seat]: pin }));
  const mistake = h("div", { role: "alert" });

  async function save(event) {
    event.preventDefault();
    try {
      showUpkeep(await request(PATH, posting({ changes })));
      toast("The settings are saved.");
    } catch (error) {
      mistake.replaceChildren(h("p", { class: "trouble" }, icon("warning"), error.message));
      mistake.scrollIntoView({ block: "center" });
    }
  }
  const choice = (label, detail, choices, value, onchange) =>
    field(label, detail, select(label, choices, value, onchange));
  const form = h(
    "form",
    { onsubmit: save },
    group(
      "Camera",
      choice("Mains", "60 Hz in the Americas", { 50: "50 Hz", 60: "60 Hz" }, camera.mains_hz, (hertz) =>
        set("camera", "mains_hz")(Number(hertz)),
      ),
      numberField("Frames a second", "2 to 30", camera.frames_per_second, "", set("camera", "frames_per_second")),
      numberField("Focus, in cm", "Camera Module 3 only", camera.focus_cm, "auto", set("camera", "focus_cm")),
      toggle("Hold the exposure", "Ribbon cameras only", camera.lock_exposure, set("camera", "lock_exposure")),
    ),
    group(
      "Lights and buzzer",
      choice(
        "Buzzer’s type",
        "A passive one plays tunes",
        { active: "Active", passive: "Passive" },
        panel.buzzer_type,
        set("panel", "buzzer_type"),
      ),
      toggle("Pulse when a pile can move", "With hints on", panel.hint_blink, set("panel", "hint_blink")),
    ),
    group(
      "Pins, by GPIO number. Leave a part that is not wired empty",
      SEATS.map((seat) => numberField(`Seat ${seat + 1} light`, null, seats[seat], "none", setSeat(seat))),
      Object.entries(PINS).map(([key, label]) => numberField(label, null, pins[key], "none", set("pins", key))),
    ),
    mistake,
    h("button", { class: "primary pinned" }, "Save"),
  );
  openSheet("Settings", () => form, undefined, isHost);
}
