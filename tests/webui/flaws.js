// What is wrong with the layout of the topmost sheet, or else of the page.
() => {
  const FINGER = 44;
  const root = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  const found = new Set();
  const nameOf = (element) => element.getAttribute("aria-label") ?? (element.textContent || element.outerHTML).slice(0, 40);
  const ancestors = (element) => (element && element !== root.parentNode ? [element, ...ancestors(element.parentElement)] : []);
  const styles = new Map();
  const style = (element) => styles.get(element) ?? styles.set(element, getComputedStyle(element)).get(element);
  const holders = (element) => {
    const blocks = ancestors(element).filter((one) => style(one).display !== "inline");
    return blocks.slice(0, blocks.findIndex((one) => style(one).position === "fixed") + 1 || undefined);
  };
  // What scrolls or floats may pass over the rest.
  const layerOf = (element) =>
    ancestors(element).find((one) => /sticky|fixed/.test(style(one).position) || /auto|scroll/.test(style(one).overflowY));

  for (const scroller of [document.documentElement, root, ...root.querySelectorAll(":not(.panned, input, select)")])
    if ((scroller === document.documentElement || style(scroller).overflowX === "auto") && scroller.scrollWidth > scroller.clientWidth)
      found.add(`“${nameOf(scroller)}” scrolls sideways`);

  const controls = [];
  for (const control of root.querySelectorAll("button, a.button, select, input, [role=button]")) {
    const target = control.closest("label") ?? control;
    const box = target.getBoundingClientRect();
    if (!box.width) continue;
    if (Math.min(box.width, box.height) < FINGER - 0.01) found.add(`“${nameOf(target)}” is ${box.width}x${box.height}`);
    if (!target.closest("svg")) controls.push({ box, element: target, layer: layerOf(target), name: nameOf(target) });
  }

  const words = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const range = new Range();
  while (walker.nextNode()) {
    const element = walker.currentNode.parentElement;
    if (element.closest("svg, select, .toast")) continue;
    // Addresses and paths have to break somewhere.
    const prose = walker.currentNode.data.replace(/\S*\/\S*/g, (path) => " ".repeat(path.length));
    for (const { 0: word, index } of prose.matchAll(/[\p{L}\d’]+/gu)) {
      range.setStart(walker.currentNode, index);
      range.setEnd(walker.currentNode, index + word.length);
      const [box, ...rest] = range.getClientRects();
      if (!box?.width) continue;
      if (rest.some(({ top }) => top > box.top + 2)) found.add(`“${word}” is broken`);
      for (const holder of holders(element)) {
        const room = holder.getBoundingClientRect();
        const clipped = style(holder).overflowY === "hidden" && box.bottom > room.bottom + 2;
        if (clipped || box.left < room.left - 1 || box.right > room.right + 1) found.add(`“${word}” is cut, or sticks out`);
      }
      const inset = box.height / 4; // a line's box is taller than its letters
      const letters = { left: box.left, right: box.right, top: box.top + inset, bottom: box.bottom - inset };
      words.push({ box: letters, element, layer: layerOf(element), name: word });
    }
  }

  const meet = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const things = [...controls, ...words];
  things.forEach((one, place) => {
    for (const other of things.slice(place + 1))
      if (one.layer === other.layer && meet(one.box, other.box) && !one.element.contains(other.element))
        found.add(`“${one.name}” and “${other.name}” overlap`);
  });
  return [...found];
}
