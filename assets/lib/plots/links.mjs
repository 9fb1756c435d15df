// Hovering, selecting and zooming in the linked plots. They have the same traces, with the rows in
// the same order (components/figures/base/scatter.py), so a point is known by its trace and index.
import { sendEdit } from "../framework/edits.mjs";
import { isPainted, paint } from "../framework/painted_points.mjs";
import { refresh } from "../framework/requests.mjs";
import { awaitSettling } from "../framework/settling.mjs";
import { isTouch, sight } from "../page/visitor.mjs";

const MOST_CORNERS = 1000;
let hovered = null;
let dragging = false;
let zoomTimer = null;

const isReported = () => zoomTimer === null;
const rowTraces = (plot) =>
  (plot.data ?? []).flatMap((trace, n) => (trace.meta === "rows" ? [n] : []));
const plots = () =>
  [...document.querySelectorAll("[id^=view-] .js-plotly-plot")].filter(
    (plot) => rowTraces(plot).length,
  );
const afterPaint = (action) =>
  requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(action)));

/** A ring laid over the plot; restyling three plots on every mouse move would stutter. */
function ring(plot, { curveNumber, pointNumber }) {
  const { xaxis, yaxis } = plot._fullLayout;
  const trace = plot._fullData[curveNumber];
  const [x, y] = [xaxis.d2p(trace?.x[pointNumber]), yaxis.d2p(trace?.y[pointNumber])];
  if (!(x >= 0 && x <= xaxis._length && y >= 0 && y <= yaxis._length)) return;
  const mark = Object.assign(document.createElement("div"), { className: "hover-ring" });
  mark.style.translate = `${xaxis._offset + x}px ${yaxis._offset + y}px`;
  plot.append(mark);
}

function showHover(point) {
  hovered = point;
  for (const mark of document.querySelectorAll(".hover-ring")) mark.remove();
  if (point) for (const plot of plots()) ring(plot, point);
}

/** `byTrace` holds the selected indices of each trace, or null for no selection. */
function highlight(byTrace, dragged) {
  for (const plot of plots()) {
    if (!isPainted(plot.data[0])) {
      if (plot !== dragged)
        window.Plotly.restyle(plot, { selectedpoints: byTrace }, rowTraces(plot));
      continue;
    }
    for (const n of rowTraces(plot)) plot.data[n].selectedpoints = byTrace[n] ?? null;
    paint(plot);
  }
}

function pointsByTrace(plot, { points }) {
  const byTrace = rowTraces(plot).map(() => (points.length ? [] : null));
  for (const point of points) byTrace[point.curveNumber]?.push(point.pointNumber);
  return byTrace;
}

function cornersOf({ lassoPoints, range }) {
  if (lassoPoints) {
    const step = Math.ceil(lassoPoints.x.length / MOST_CORNERS);
    return lassoPoints.x.map((x, n) => [x, lassoPoints.y[n]]).filter((_, n) => n % step === 0);
  }
  return [0, 1, 2, 3].map((n) => [range.x[n >> 1], range.y[(n ^ (n >> 1)) & 1]]);
}

function select(view, plot, event) {
  // Redraws repeat this event, at times with another shape; only a drag's first one is true.
  if (!dragging || !(event?.lassoPoints || event?.range)) return;
  dragging = false;
  const corners = cornersOf(event);
  if (corners.length < 3) return deselect();
  const byTrace = pointsByTrace(plot, event);
  highlight(byTrace, plot);
  afterPaint(() => {
    // A drawn shape would override every later selection in this plot.
    const layout = { selections: [] };
    if (isTouch()) layout.dragmode = false; // let the finger scroll again
    window.Plotly.update(plot, { selectedpoints: byTrace }, layout, rowTraces(plot));
    // The server finds all rows inside the shape, drawn or not.
    sendEdit("select_rows", { scatter: view, corners });
  });
}

function deselect() {
  highlight([null]);
  sendEdit("clear_selection");
}

/** [kind of plot, [lower left, upper right]], or nothing if every row is in sight. */
function zoomOf(plot) {
  const { meta, xaxis, yaxis } = plot._fullLayout ?? {};
  if (!meta?.whole) return [];
  const corners = [0, 1].map((end) => [xaxis.range[end], yaxis.range[end]]);
  const [low, high] = meta.whole;
  const hides = (n) => corners[0][n] > low[n] || corners[1][n] < high[n];
  const box = corners.map((corner) => corner.map((value, n) => value * meta.divisor[n]));
  return hides(0) || hides(1) ? [[meta.scatter, box]] : [];
}

/** Zooms as text, without the last digits in which two redraws may differ. */
const spell = (zooms) =>
  zooms
    .flat(3)
    .map((part) => part.toPrecision?.(12) ?? part)
    .join();

/** Where a plot draws only some rows, the server brings in more of those in sight. */
function reportZooms() {
  clearTimeout(zoomTimer);
  zoomTimer = setTimeout(() => {
    zoomTimer = null;
    const zooms = [...document.querySelectorAll("[id^=view-] .js-plotly-plot")].flatMap(zoomOf);
    if (spell(zooms) === spell(sight.zooms)) return;
    sight.zooms = zooms;
    refresh();
  }, 100);
  awaitSettling(isReported);
}

function link(view, plot) {
  if (view === "scree") {
    plot.on("plotly_click", ({ points }) => sendEdit("keep_components", { value: points[0].x }));
    return;
  }
  if (view === "row") {
    plot.on("plotly_click", ({ points }) =>
      sendEdit("choose_row", { value: `${points[0].customdata}` }),
    );
    return;
  }
  plot.on("plotly_hover", ({ points }) => showHover(points[0].data.meta === "rows" && points[0]));
  plot.on("plotly_click", ({ points: [{ data, customdata }] }) => {
    if (data.meta === "rows" && plot.closest("#explore"))
      sendEdit("inspect_row", { value: customdata });
  });
  plot.on("plotly_unhover", () => showHover(null));
  plot.on("plotly_afterplot", () => showHover(hovered));
  plot.on("plotly_afterplot", reportZooms);
  plot.on("plotly_relayout", reportZooms);
  plot.on("plotly_selecting", (event) => {
    dragging = true;
    if (event) paint(plot, pointsByTrace(plot, event));
  });
  plot.on("plotly_selected", (event) => select(view, plot, event));
  plot.on("plotly_deselect", deselect);
}

/** A finger must be able to scroll again without selecting, so a second tap ends the lasso. */
function switchLassoOff(event) {
  const plot = event.target.closest(".modebar-btn[data-val=lasso]")?.closest(".js-plotly-plot");
  if (!isTouch() || plot?._fullLayout.dragmode !== "lasso") return;
  event.stopPropagation();
  window.Plotly.relayout(plot, { dragmode: false });
}

/** dcc.Graph makes its plot late and tells nobody, so each is wired when it appears. */
export function watchPlots() {
  document.addEventListener("click", switchLassoOff, { capture: true });
  const [plots, wired] = [document.getElementsByClassName("js-plotly-plot"), new WeakSet()];
  new MutationObserver(() => {
    for (const plot of plots) {
      if (!plot.on || wired.has(plot)) continue;
      wired.add(plot);
      for (const event of ["plotly_afterplot", "plotly_relayouting"]) {
        plot.on(event, () => paint(plot));
      }
      paint(plot);
      const graph = plot.closest("[id^=view-], #pick-row");
      if (graph) link(graph.id.split("-").at(-1), plot);
    }
  }).observe(document.body, { subtree: true, childList: true });
}
