// List what is wrong with the page's layout: text that is cut off or lies over other text, and
// controls that cannot be brought into sight and pressed.
() => {
  const SLACK = 2; // pixels
  const faults = [];
  const style = getComputedStyle;
  const lineage = (element) => (element ? [element, ...lineage(element.parentElement)] : []);
  const isShown = (element) =>
    element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) &&
    lineage(element).every((part) => style(part).clipPath !== "inset(50%)");
  const overlap = (a, b) => ({
    left: Math.max(a.left, b.left),
    right: Math.min(a.right, b.right),
    top: Math.max(a.top, b.top),
    bottom: Math.min(a.bottom, b.bottom),
  });
  const hasArea = (box) => box.right - box.left > SLACK && box.bottom - box.top > SLACK;
  // What is fixed or sticky has its own background, and the rest scrolls away under it.
  const layerOf = (element) =>
    lineage(element).find((part) => ["fixed", "sticky"].includes(style(part).position));

  /** The part of a box that no ancestor hides. One that hides it for good is a fault. */
  function inSight(box, element, text) {
    const canScroll = { left: false, top: false };
    for (const part of lineage(element).slice(0, -2)) {
      const { overflowX, overflowY } = style(part);
      if (overflowX === "visible" || part.matches("svg *")) continue;
      const frame = part.getBoundingClientRect();
      for (const [start, end, overflow] of [["left", "right", overflowX], ["top", "bottom", overflowY]]) {
        canScroll[start] ||= overflow === "auto";
        const isCut = box[start] < frame[start] - SLACK || box[end] > frame[end] + SLACK;
        if (isCut && !canScroll[start]) faults.push(`cut off: ${text}`);
      }
      box = overlap(box, frame);
    }
    if (hasArea(box) && (box.left < -SLACK || box.right > innerWidth + SLACK)) {
      faults.push(`beyond the window: ${text}`);
    }
    return box;
  }

  /** The box of the letters themselves: a line's own box has room above and below them. */
  function ink({ left, right, top, bottom, width, height }, element) {
    const isUpright = element.closest("text")?.matches("[transform*='rotate(-90']");
    const [across, down] = isUpright ? [0.2 * width, 0] : [0, 0.2 * height];
    return { left: left + across, right: right - across, top: top + down, bottom: bottom - down };
  }

  const pieces = [];
  const walker = document.createTreeWalker(document.getElementById("shell"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const [node, element] = [walker.currentNode, walker.currentNode.parentElement];
    const text = node.data.trim();
    if (!text || element.closest("option, style, mjx-container, .visually-hidden") || !isShown(element)) continue;
    const range = document.createRange();
    range.selectNodeContents(node);
    const card = element.closest(".card")?.getBoundingClientRect();
    for (const line of range.getClientRects()) {
      const box = inSight(ink(line, element), element, text);
      if (!hasArea(box)) continue;
      if (card && (box.right > card.right + SLACK || box.bottom > card.bottom + SLACK)) {
        faults.push(`outside its card: ${text}`);
      }
      // The box around slanted text is mostly empty.
      const isSlanted = /rotate\((?!0|-90)/.test(element.closest("text")?.getAttribute("transform"));
      if (!isSlanted) pieces.push({ box, text, node, layer: layerOf(element) });
    }
  }
  pieces.forEach((a, n) => {
    for (const b of pieces.slice(n + 1)) {
      if (a.node !== b.node && a.layer === b.layer && hasArea(overlap(a.box, b.box))) {
        faults.push(`overlapping: ${a.text} / ${b.text}`);
      }
    }
  });

  for (const control of document.querySelectorAll("#shell :is(button, select, input, summary, a)")) {
    if (!isShown(control) || control.disabled || control.closest(".modebar")) continue;
    const isHit = ["center", "start"].some((block) => {
      control.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
      const { left, top, width, height } = control.getBoundingClientRect();
      return control.contains(document.elementFromPoint(left + width / 2, top + height / 2));
    });
    if (!isHit) faults.push(`out of reach: ${control.ariaLabel ?? (control.id || control.textContent)}`);
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  for (const part of document.querySelectorAll("*")) if (part.scrollTop) part.scrollTop = 0;
  return [...new Set(faults)];
}
