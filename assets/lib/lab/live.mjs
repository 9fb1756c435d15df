// Start the script of each canvas that the server marks with `live` (components/widgets.py).
// A module's `mount(element)` runs once. It returns a function, which is called with the element's
// spec (the data to draw, from the server) whenever that changes.
import { awaitSettling } from "../framework/settling.mjs";

const MODULES = {
  eigenvector: () => import("./eigenvector.mjs"),
  line: () => import("./line.mjs"),
  move: () => import("./move.mjs"),
  play: () => import("./play.mjs"),
  space: () => import("./space.mjs"),
};
const mounted = new WeakMap();

async function refresh() {
  const element = document.querySelector("[data-live]");
  if (!element?.querySelector("canvas")) return;
  if (!mounted.has(element)) awaitSettling(() => mounted.has(element) || !element.isConnected);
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
