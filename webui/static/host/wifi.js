// Which network the Pi is on, and moving it to another. Names come from anybody in range, and are only ever text.

import { attempt, request } from "../shared/api.js";
import { button, h, row } from "../shared/dom.js";
import { group } from "../shared/forms.js";
import { icon } from "../shared/icons.js";
import { isHost } from "../shared/roles.js";
import { confirmSheet, openSheet, redrawSheet } from "../shared/sheet.js";

const PATH = "/api/upkeep/wifi";
const POLL_MS = 1000;
const AS_TYPED = { autocapitalize: "none", autocomplete: "off", autocorrect: "off", spellcheck: "false" };
const KINDS = {
  open: ", no password",
  sae: ", WPA3, which it may fail to join",
  unsupported: ", of a kind that it cannot join",
};

const named = (name) => h("b", {}, h("bdi", {}, name));
const trouble = (words) => words && h("p", { class: "trouble" }, icon("warning"), words);

async function ask(body) {
  const wifi = await attempt(PATH, { method: "POST", body });
  if (wifi) showWifi(wifi);
}

function whereItIs({ radio, cable, hotspot, network, address }) {
  if (hotspot)
    return ["The referee is on its own network, ", named(network), ". You can play on it, with no internet."];
  if (network) return ["The referee is on ", named(network), address ? `, at ${address}.` : ", with no address yet."];
  if (!radio) return "The Wi-Fi radio is off. It needs its country to be set.";
  return cable ? "The referee is on a cable." : "The referee is on no network.";
}

const directions = (name, link) => [
  h(
    "ol",
    { class: "rules" },
    h("li", {}, "Put this phone on ", name ? named(name) : "that network", "."),
    h("li", {}, "Within five minutes, open ", h("a", { href: link }, new URL(link).host), "."),
  ),
  h(
    "p",
    { class: "quiet" },
    "If the password is wrong, or no phone finds it there, the referee comes back to this network. This sheet then says why.",
  ),
];

function openJoin(wifi, network) {
  const name = h("input", { ...AS_TYPED, required: true, maxlength: 32 });
  const password = h("input", { ...AS_TYPED, maxlength: 64 });
  const mistake = h("div", { role: "alert" });
  async function join(event) {
    event.preventDefault();
    const body = { action: "join", name: network?.name ?? name.value, password: password.value };
    try {
      showWifi(await request(PATH, { method: "POST", body }), body.name);
    } catch (error) {
      mistake.replaceChildren(trouble(error.message));
    }
  }
  const form = h(
    "form",
    { onsubmit: join },
    network ? h("p", {}, named(network.name)) : h("label", { class: "field wide" }, "Its name", name),
    network?.security !== "open" && h("label", { class: "field wide" }, "Its password", password),
    mistake,
    h("p", {}, "Every phone loses the referee as it moves. Then:"),
    directions(network?.name, wifi.link),
    row(button("Back", openWifi), h("button", { class: "primary" }, "Join")),
  );
  openSheet("Join a network", () => form, undefined, isHost);
}

function lookAgain(wifi) {
  const scan = () => ask({ action: "scan" });
  if (!wifi.hotspot) return scan();
  const warning = "The referee’s own network goes away for a few seconds. Phones may have to join it again.";
  confirmSheet("Look for networks?", warning, "Look", scan, isHost);
}

function confirmForget(wifi, name) {
  const leaves =
    name === wifi.network ? " The referee leaves it now. With no other, it offers its own in a minute." : "";
  const forget = () => ask({ action: "forget", name });
  confirmSheet(
    "Forget this network?",
    ["The password of ", named(name), ` is deleted.${leaves}`],
    "Forget it",
    forget,
    isHost,
  );
}

function choices(wifi) {
  const nearby = (network) => {
    const strength = network.signal > 60 ? "strong" : network.signal > 35 ? "fair" : "weak";
    const kind = KINDS[network.security] ?? "";
    const disabled = network.security === "unsupported";
    return button([named(network.name), h("small", {}, strength + kind)], () => openJoin(wifi, network), { disabled });
  };
  const known = (name) =>
    h(
      "div",
      { class: "entry", role: "group", "aria-label": name },
      h("p", {}, named(name)),
      button("Forget", () => confirmForget(wifi, name)),
    );
  return [
    group(
      "Join a network",
      wifi.nearby.map(nearby),
      row(
        button("Look again", () => lookAgain(wifi)),
        button("Type its name", () => openJoin(wifi, null)),
      ),
    ),
    wifi.known.length > 0 && group("Known networks", wifi.known.map(known)),
  ];
}

function showWifi(wifi, joining) {
  const own = ({ name, password }) =>
    h(
      "p",
      { class: "quiet" },
      "With no known network in range, it offers ",
      named(name),
      ". The password is ",
      named(password),
      ".",
    );
  const content = () => [
    trouble(wifi.problem) ?? h("p", {}, whereItIs(wifi)),
    h("p", { role: "status" }, h("b", {}, wifi.busy ?? wifi.outcome)),
    joining && (wifi.busy || wifi.network === joining) && directions(joining, wifi.link),
    wifi.radio && !wifi.busy && choices(wifi),
    wifi.own && own(wifi.own),
  ];
  const sheet = openSheet("Wi-Fi", content, undefined, isHost);
  sheet.poll(POLL_MS, async (read) => {
    const now = await read(PATH);
    if (!now || JSON.stringify(now) === JSON.stringify(wifi)) return;
    wifi = now;
    redrawSheet();
  });
}

export async function openWifi() {
  const wifi = await attempt(PATH);
  if (!wifi) return;
  if (wifi.radio && !(wifi.hotspot || wifi.busy || wifi.nearby.length)) await ask({ action: "scan" });
  else showWifi(wifi);
}
