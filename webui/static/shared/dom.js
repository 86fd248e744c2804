// Builds elements. Strings always become text nodes, so a player's name can never become markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "class") element.setAttribute(name, [value].flat().filter(Boolean).join(" "));
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => [children].flat(Infinity).filter((child) => child || child === 0);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} [attributes] those that begin with "on" are listeners
 * @param {...any} children nodes, text or lists of them. False and null are left out
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export const h = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, label);

export const row = (...buttons) => h("div", { class: "row" }, buttons);

export const plural = (count, word) => `${count} ${word}${count === 1 ? "" : "s"}`;

export const capital = (text) => text[0].toUpperCase() + text.slice(1);

const FOCUSABLE = "button, input, select, a, [tabindex]";

// Replaces what a region holds, and puts the keyboard's focus back where it was.
export function replace(region, content) {
  const nodes = present(content);
  const inUse = nodes.findIndex((node) => node.parentNode === region && node.contains(document.activeElement));
  if (inUse >= 0) {
    // Taking a field out of the page, however briefly, closes a phone's keyboard.
    for (const old of Array.from(region.childNodes)) if (old !== nodes[inUse]) old.remove();
    nodes[inUse].before(...nodes.slice(0, inUse));
    return nodes[inUse].after(...nodes.slice(inUse + 1));
  }
  const focused = [...region.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
  region.replaceChildren(...nodes);
  region.querySelectorAll(FOCUSABLE)[focused]?.focus({ preventScroll: true });
}

const drawnFrom = new WeakMap();

// Draws a region only when its data has changed, so taps, scrolling and screen readers are left in peace.
export function draw(region, data, content) {
  const text = JSON.stringify(data);
  if (drawnFrom.get(region) === text) return;
  drawnFrom.set(region, text);
  replace(region, content());
}
