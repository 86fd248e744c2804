// A link for another phone, as a QR code and as text.

import { h, svg } from "./dom.js";

const QUIET_ZONE = 4;

/** @param {{qr: string[], link: string, reachable: boolean}} code */
export function qrCode({ qr, link, reachable }) {
  const size = qr.length + 2 * QUIET_ZONE;
  const squares = qr.flatMap((line, y) => [...line].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")));
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${size} ${size}`;
  return [
    svg("svg", { class: "qr", viewBox, role: "img", "aria-label": "QR code" }, svg("path", { d: squares.join("") })),
    h("p", { class: "address" }, link),
    !reachable && h("p", {}, "Only this computer can open that. For phones, start again with --host 0.0.0.0."),
  ];
}
