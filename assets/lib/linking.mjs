// Mark the same rows in all scatter plots. They have the same traces, with the rows in the same
// order (components/figures/scatter.py), so a point is known by its trace and its index.
import { sendEdit } from "./edits.mjs";
import { reportZooms } from "./zooming.mjs";

const MOST_CORNERS = 1000;
const wired = new WeakSet();
let hovered = null;
let dragging = false;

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
function highlight(byTrace, except) {
  for (const plot of plots()) {
    if (plot !== except) window.Plotly.restyle(plot, { selectedpoints: byTrace }, rowTraces(plot));
  }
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
  const byTrace = rowTraces(plot).map(() => (event.points.length ? [] : null));
  for (const point of event.points) byTrace[point.curveNumber]?.push(point.pointNumber);
  highlight(byTrace, plot);
  afterPaint(() => {
    // A drawn shape would override every later selection in this plot.
    const layout = { selections: [] };
    if (window.describeScreen().touch) layout.dragmode = false; // let the finger scroll again
    window.Plotly.update(plot, { selectedpoints: byTrace }, layout, rowTraces(plot));
    // The server finds all rows inside the shape, drawn or not.
    sendEdit("select_rows", { scatter: view, corners });
  });
}

function deselect() {
  highlight([null]);
  sendEdit("clear_selection");
}

function wire(view, plot) {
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
  plot.on("plotly_selecting", () => (dragging = true));
  plot.on("plotly_selected", (event) => select(view, plot, event));
  plot.on("plotly_deselect", deselect);
}

export function watchPlots() {
  // dcc.Graph makes its plot late and tells nobody, so each is wired when a pointer reaches it.
  const reach = ({ target }) => {
    const graph = target.closest?.("[id^=view-], #pick-row");
    const plot = graph?.querySelector(".js-plotly-plot");
    if (!plot?.on || wired.has(plot)) return;
    wired.add(plot);
    wire(graph.id.split("-").at(-1), plot);
  };
  for (const type of ["pointerover", "pointerdown"]) {
    document.addEventListener(type, reach, { capture: true });
  }
}
