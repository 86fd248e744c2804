// Report a fault: what the file would hold, and the switch for keeping it.

import { attempt, posting } from "../shared/api.js";
import { button, h, plural } from "../shared/dom.js";
import { toggle } from "../shared/forms.js";
import { icon } from "../shared/icons.js";
import { isHost, listOf } from "../shared/roles.js";
import { openSheet, redrawSheet } from "../shared/sheet.js";
import { download, megabytes, zipAdvice } from "./files.js";

const PATH = "/api/upkeep/report";

const span = (seconds) => (seconds < 100 ? plural(seconds, "second") : plural(Math.round(seconds / 60), "minute"));

function holdings({ players, observed_seconds: observed, filmed_seconds: filmed, small, large }) {
  const lines = [
    small > 0 && `The last ${span(filmed)} from the camera: ${plural(small, "small frame")}, and ${large} at full size`,
    observed > 0 && `What the referee saw and was told in the last ${span(observed)}`,
    players.length > 0 && `This match, with the names ${listOf(players)}`,
    "The settings, the log and the version. No password, host’s link or entered hand",
  ];
  return h(
    "ul",
    { class: "rules" },
    lines.map((words) => words && h("li", {}, words)),
  );
}

export async function openReport() {
  let report = await attempt(PATH);
  if (!report) return;
  async function keep(on) {
    report = (await attempt(PATH, posting({ on }))) ?? report;
    if (sheet.open) redrawSheet();
  }
  const content = () => [
    report.large > 0 && h("img", { class: "still", src: `${PATH}.jpg?${Date.now()}`, alt: "Its last picture" }),
    h("p", {}, `One file, of ${megabytes(report.bytes)}, for whoever can fix the fault. It holds:`),
    holdings(report),
    report.small + report.large > 0 &&
      h(
        "p",
        { class: "trouble" },
        icon("warning"),
        "Faces and players’ cards may show. Ask everybody before you send it.",
      ),
    button([icon("download"), "Download the report"], () => download(`${PATH}.zip`, "report", "zip"), {
      class: "primary",
    }),
    zipAdvice(),
    toggle(
      "Keep the last two minutes",
      "In memory only: nothing is saved or sent unless you download it. Switching off forgets them.",
      report.keeping,
      keep,
    ),
  ];
  const sheet = openSheet("Report a fault", content, undefined, isHost);
}
