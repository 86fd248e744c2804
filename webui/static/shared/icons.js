// Line icons on a 24-unit square.

import { svg } from "./dom.js";

const PATHS = {
  back: "M15 5l-7 7 7 7",
  bulb: "M9 18h6M10 21h4M9 15c0-2-3-3-3-6a6 6 0 0 1 12 0c0 3-3 4-3 6z",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 16.5a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7z",
  cards: "M9 4h11v15H9zM6 7L3 8l3 13 7-1.5",
  check: "M5 13l4 4L19 7",
  close: "M6 6l12 12M18 6L6 18",
  crown: "M5 19L3 7l5.5 4.5L12 5l3.5 6.5L21 7l-2 12z",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  eye: "M2 12s4-7 10-7 10 7 10 7-4 7-10 7S2 12 2 12zM12 15a3 3 0 1 0 0-6 3 3 0 0 0 0 6z",
  first: "M18 5l-7 7 7 7M6 5v14",
  forward: "M9 5l7 7-7 7",
  heart: "M12 20S3 14.5 3 8.8A4.6 4.6 0 0 1 12 7.5a4.6 4.6 0 0 1 9 1.3C21 14.5 12 20 12 20z",
  hidden: "M2 12s4-7 10-7 10 7 10 7-4 7-10 7S2 12 2 12zM4 20L20 4",
  last: "M6 5l7 7-7 7M18 5v14",
  list: "M4 6h16M4 12h16M4 18h10",
  menu: "M4 6h16M4 12h16M4 18h16",
  past: "M12 21a9 9 0 1 0 0-18 9 9 0 0 0 0 18zM12 7v5l3 2",
  pause: "M8 5v14M16 5v14",
  phone: "M7 3h10v18H7zM11 18h2",
  play: "M7 4l13 8-13 8z",
  plus: "M12 5v14M5 12h14",
  power: "M12 3v9M7.5 6.5a8 8 0 1 0 9 0",
  question: "M8.5 9a3.5 3.5 0 1 1 5.5 2.9c-1.2.8-2 1.4-2 2.6M12 18.5v.1",
  redo: "M15 4l5 5-5 5M20 9H10a5.5 5.5 0 0 0 0 11h3",
  sliders: "M4 7h9M17 7h3M4 17h3M11 17h9M15 4v6M9 14v6",
  sound: "M4 9v6h4l5 4V5L8 9zM17 8.5a5 5 0 0 1 0 7",
  spanner: "M4 17.5l7-7A5.5 5.5 0 0 1 17 3.5L14 7l3 3 3.5-3a5.5 5.5 0 0 1-7 6l-7 7z",
  turn: "M20 12a8 8 0 1 1-2.5-5.8M20 3v4.5h-4.5",
  undo: "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  warning: "M12 3L2 20h20zM12 10v4M12 17v.1",
  wifi: "M2.5 9a14 14 0 0 1 19 0M6 12.5a9 9 0 0 1 12 0M9.2 16a4.2 4.2 0 0 1 5.6 0M12 19.5v.1",
};

export const iconPath = (name, attributes = {}) => svg("path", { d: PATHS[name], class: "line", ...attributes });

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, iconPath(name));
