// Lets the host make a phone's webcam app the table's camera.

import { attempt, live, request } from "../shared/api.js";
import { button, h, row } from "../shared/dom.js";
import { confirmSheet, openSheet } from "../shared/sheet.js";
import { toast } from "../shared/toast.js";

const PATH = "/api/camera/stream";

function confirmStop(back) {
  async function stop() {
    const answer = await attempt(PATH, { method: "DELETE", again: true });
    if (!answer) return;
    back();
    toast(answer.message);
  }
  const warning = "Its address is forgotten, and the referee looks for a camera of its own.";
  confirmSheet("Stop using the stream?", warning, "Stop using it", stop);
}

export async function openStream(back) {
  const now = await attempt(PATH);
  if (!now) return;
  const status = h("p", { role: "status" }, now.address && (live.state.camera?.problem ?? `Now watching ${now.address}`));
  const address = h("input", {
    "aria-label": "The stream’s address",
    placeholder: "http://192.168.1.20:8080/video",
    inputmode: "url",
    autocapitalize: "off",
    autocomplete: "off",
    autocorrect: "off",
    spellcheck: "false",
  });
  const cancel = button("Cancel", back);
  async function onsubmit(event) {
    event.preventDefault();
    if (cancel.disabled) return;
    cancel.disabled = true; // the device goes on whatever this page does
    status.textContent = "Connecting…";
    try {
      const { message } = await request(PATH, { method: "POST", body: { address: address.value }, again: true });
      if (status.isConnected) back();
      toast(message);
    } catch (error) {
      status.textContent = error.message;
    }
    cancel.disabled = false;
  }
  const steps = [
    "Put a spare phone on this Wi-Fi, and fix it about 90 cm above the table.",
    "Start an app that serves MJPEG or RTSP at 1080p: IP Webcam on Android, or IP Camera Lite on an iPhone.",
    "Type the stream’s address, which the app shows.",
  ];
  openSheet("A webcam app’s stream", () => [
    h(
      "ol",
      { class: "rules" },
      steps.map((step) => h("li", {}, step)),
    ),
    h(
      "form",
      { onsubmit },
      address,
      status,
      row(cancel, h("button", { class: "primary" }, "Use this stream")),
    ),
    now.address && button("Stop using the stream", () => confirmStop(back)),
  ]);
}
