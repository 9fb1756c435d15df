// Where a plot draws only some rows, tell the server what is in sight, and it brings in more.
import { refresh } from "../framework/requests.mjs";
import { awaitSettling } from "../framework/settling.mjs";
import { sight } from "../page/visitor.mjs";

let timer = null;
const isReported = () => timer === null;

/** [kind of plot, [lower left, upper right]], or nothing if every row is in sight. */
function zoomOf(plot) {
  const { meta, xaxis, yaxis } = plot._fullLayout ?? {};
  if (!meta?.whole) return [];
  const sight = [0, 1].map((end) => [xaxis.range[end], yaxis.range[end]]);
  const [low, high] = meta.whole;
  const hides = (n) => {
    const margin = 0.09 * (high[n] - low[n]); // `whole` has an empty one
    return sight[0][n] > low[n] + margin || sight[1][n] < high[n] - margin;
  };
  const box = sight.map((corner) => corner.map((value, n) => value * meta.divisor[n]));
  return hides(0) || hides(1) ? [[meta.scatter, box]] : [];
}

/** Zooms as text, without the last digits in which two redraws may differ. */
const spell = (zooms) =>
  zooms
    .flat(3)
    .map((part) => part.toPrecision?.(12) ?? part)
    .join();

export function reportZooms() {
  clearTimeout(timer);
  timer = setTimeout(() => {
    timer = null;
    const zooms = [...document.querySelectorAll("[id^=view-] .js-plotly-plot")].flatMap(zoomOf);
    if (spell(zooms) === spell(sight.zooms)) return;
    sight.zooms = zooms;
    refresh();
  }, 100);
  awaitSettling(isReported);
}
