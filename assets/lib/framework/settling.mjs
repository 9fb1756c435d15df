// <html> has `data-settled` while nothing is being asked or drawn. Tests and benchmarks wait for it.

const QUIET_FRAMES = 3; // React and plotly each start a frame after what set them off
const conditions = new Set();
let quietFrames = null;

const arePlotsDrawn = () =>
  !document.querySelector(".dash-graph--pending, .equation:not(:has(svg))") &&
  [...document.querySelectorAll(".described")].every((graph) => graph.querySelector(".main-svg"));

function check() {
  for (const isDone of conditions) if (isDone()) conditions.delete(isDone);
  quietFrames = conditions.size || !arePlotsDrawn() ? 0 : quietFrames + 1;
  if (quietFrames < QUIET_FRAMES) return requestAnimationFrame(check);
  quietFrames = null;
  document.documentElement.dataset.settled = "";
}

/** The page is unsettled from now until `isDone()` holds and its plots are drawn. */
export function awaitSettling(isDone) {
  conditions.add(isDone);
  delete document.documentElement.dataset.settled;
  if (quietFrames === null) requestAnimationFrame(check);
  quietFrames = 0;
}
