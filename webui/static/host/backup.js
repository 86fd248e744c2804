// Saving the games, settings and learned deck on the phone, and putting them back.

import { request } from "../shared/api.js";
import { button, h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { isHost } from "../shared/roles.js";
import { confirmSheet, openSheet } from "../shared/sheet.js";
import { toast } from "../shared/toast.js";
import { SLOW_MS, download, upload, zipAdvice } from "./files.js";

async function restore(file, showUpkeep) {
  const bar = h("progress", { "aria-label": "Restoring" });
  const sheet = openSheet("Restoring", () => [h("p", {}, "Keep this page open."), bar], undefined, isHost);
  try {
    const id = await upload("/api/upkeep/upload", file, (share) => {
      if (!sheet.open) throw new Error("The restore was cancelled. Nothing was changed.");
      bar.value = share;
    });
    if (!sheet.open) return toast("The restore was cancelled. Nothing was changed.");
    bar.removeAttribute("value");
    const body = { id, size: file.size };
    showUpkeep(await request("/api/upkeep/restore", { method: "POST", body, patience: SLOW_MS, again: true }));
    toast("The backup is restored.");
  } catch (error) {
    if (sheet.open) openBackup(showUpkeep, error.message);
    else toast(error.message);
  }
}

export function openBackup(showUpkeep, failure) {
  function chosen(event) {
    const [file] = event.target.files;
    if (!file) return;
    const warning =
      `What is in “${file.name}” takes the place of every game here, this match too, and of the settings and the ` +
      "learned deck. Players will need new codes for their seats.";
    confirmSheet("Restore this backup?", warning, "Restore", () => restore(file, showUpkeep), isHost);
  }
  const save = () => download("/api/upkeep/backup.zip", "backup", "zip");
  const content = () => [
    failure && h("p", { class: "trouble", role: "alert" }, icon("warning"), failure),
    h("p", {}, "A backup is one file with every game, the pictures of fouls, the settings and the learned deck."),
    h("p", { class: "quiet" }, "It has the players’ names, and the cards of practice games. It has no password, and no replays."),
    button([icon("download"), "Download a backup"], save, { class: "primary" }),
    zipAdvice(),
    h("label", { class: "button" }, "Restore a backup", h("input", { type: "file", accept: ".zip", onchange: chosen })),
  ];
  openSheet("Backup", content, undefined, isHost);
}
