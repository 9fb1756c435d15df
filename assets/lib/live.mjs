// Bring to life the parts that the server marks with `live` (components/widgets.py).
// A module's `mount(element)` runs once, and gives the function that takes each new spec.

const MODULES = {
  line: () => import("./line.mjs"),
  move: () => import("./move.mjs"),
  play: () => import("./play.mjs"),
  space: () => import("./space.mjs"),
};
const mounted = new WeakMap();

async function refresh() {
  const element = document.querySelector("[data-live]");
  if (!element?.querySelector("canvas")) return;
  const { mount } = await MODULES[element.dataset.live]();
  if (!mounted.has(element)) mounted.set(element, { update: mount(element) });
  const part = mounted.get(element);
  if (part.spec === element.dataset.spec) return;
  part.spec = element.dataset.spec;
  part.update(JSON.parse(part.spec));
}

export function watchLiveParts() {
  const changes = { subtree: true, childList: true, attributeFilter: ["data-spec"] };
  new MutationObserver(refresh).observe(document.body, changes);
}

/** An input that is the module's own: one that Dash made would be reset by every redraw. */
export function addInput(element, properties) {
  const input = Object.assign(document.createElement("input"), properties);
  element.querySelector(".input-slot").append(input);
  return input;
}

/** Call `step` with 0…1 over some seconds; gives the function that stops it. */
export function animate(seconds, step, done = () => {}) {
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const start = performance.now();
  let request = requestAnimationFrame(function frame() {
    const fraction = still ? 1 : Math.min(1, (performance.now() - start) / (1000 * seconds || 1));
    step(fraction);
    if (fraction < 1) request = requestAnimationFrame(frame);
    else done();
  });
  return () => cancelAnimationFrame(request);
}

export const eased = (fraction) => fraction * fraction * (3 - 2 * fraction);
