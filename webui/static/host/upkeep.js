// The host's sheet for looking after the device: its version, log and power, and the way to the rest.

import { attempt, request, wasUnreachable } from "../shared/api.js";
import { button, h } from "../shared/dom.js";
import { tile } from "../shared/forms.js";
import { isHost } from "../shared/roles.js";
import { closeSheet, confirmSheet, openSheet } from "../shared/sheet.js";
import { toast } from "../shared/toast.js";
import { openBackup } from "./backup.js";
import { openChecks } from "./checks.js";
import { download } from "./files.js";
import { openSettings } from "./settings.js";
import { openWifi } from "./wifi.js";

const POWER = {
  restart: ["Restart the referee?", "Restart", "It is back in about half a minute, and the match goes on."],
  reboot: ["Restart the Pi?", "Restart", "It is back in about two minutes, and the match goes on."],
  poweroff: [
    "Shut down?",
    "Shut down",
    "The match is saved. Wait half a minute before you pull the plug. Plugging it in starts it again.",
  ],
};

function confirmPower(action) {
  const [title, label, words] = POWER[action];
  async function carryOut() {
    closeSheet();
    try {
      await request("/api/upkeep/power", { method: "POST", body: { action } }); // once: a second would do it again
      toast(words);
    } catch (error) {
      toast(wasUnreachable(error) ? `The referee gave no answer; it may be on its way down. ${words}` : error.message);
    }
  }
  confirmSheet(title, words, label, carryOut, isHost);
}

async function openLog() {
  const log = await attempt("/api/upkeep/log");
  if (!log) return;
  const entries = log.text.split(/^(?=\d{4}-\d\d-\d\d )/m).reverse();
  const content = () => [
    h(
      "p",
      { class: "quiet" },
      log.text ? "Newest first. With no internet, a Pi’s clock may be wrong." : "It is empty.",
    ),
    log.text && h("pre", { class: "log", tabindex: 0 }, entries.join("")),
  ];
  openSheet("The log", content, undefined, isHost);
}

function showUpkeep(device) {
  const waiting = device.can_restart
    ? button("Restart to use the new settings", () => confirmPower("restart"), { class: "primary" })
    : h("p", { role: "status" }, "The new settings will be used from the referee’s next start.");
  const content = () => [
    device.settings_wait && waiting,
    h(
      "div",
      { class: "tiles" },
      tile("check", "Checks", openChecks),
      tile("sliders", "Settings", () => openSettings(showUpkeep)),
      device.appliance && tile("wifi", "Wi-Fi", openWifi),
      tile("download", "Backup", () => openBackup(showUpkeep)),
      tile("list", "The log", openLog),
      tile("phone", "Card to print", () => download("/api/upkeep/card.html", "card", "html")),
      device.appliance && [
        tile("turn", "Restart", () => confirmPower("reboot")),
        tile("power", "Shut down", () => confirmPower("poweroff")),
      ],
    ),
    h("p", { class: "quiet" }, `Version ${device.version}`),
  ];
  openSheet("Upkeep", content, undefined, isHost);
}

export async function openUpkeep() {
  const device = await attempt("/api/upkeep");
  if (device) showUpkeep(device);
}
