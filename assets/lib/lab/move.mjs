// Move the data (components/panels/lab/move.py). The server refits; this draws and asks.
import { sendEdit } from "../framework/edits.mjs";
import { isIdle } from "../framework/requests.mjs";
import { awaitSettling } from "../framework/settling.mjs";
import { Stage } from "./stage.mjs";
import { dot, minus, plus, times } from "./vectors.mjs";

const KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const KEY_STEP = 8; // pixels

export function mount(element) {
  const find = (selector) => element.querySelector(selector);
  const stage = new Stage(find("canvas"), draw);
  let spec = null;
  let fit = null;
  let changes = new Map(); // row → where it now is, or null once removed
  let ringed = null;
  let pull = null; // during a drag: from the pointer to the point
  let asking = false; // a refit is on its way
  let outdated = false; // points have moved since it was asked for
  let gesture = {}; // the changes of one gesture are one step for Back

  /** Every point by its row: the drawn rows, and then the added ones. */
  const points = () => new Map([...spec.rows.map((row, n) => [row, spec.points[n]]), ...changes]);

  const scaled = (entries, power) =>
    [...entries].map(([row, point]) => [row, point?.map((x, n) => x * spec.units[n] ** power) ?? null]);
  const inTableUnits = () => scaled(changes, 1);

  function draw() {
    if (!spec) return;
    stage.clear();
    stage.look(spec.frame.middle, stage.unitsFor(spec.frame));
    stage.axes(spec.titles);
    const all = points();
    const trails = spec.rows.flatMap((row, n) =>
      changes.get(row) ? [[spec.points[n], changes.get(row)]] : [],
    );
    stage.lines(trails, { colour: "muted", dash: [2, 4] });
    stage.points([...all.values()].slice(0, spec.rows.length), spec.cloud);
    stage.points([...all.values()].slice(spec.rows.length), { looks: [[stage.colour("text")]] });
    if (!fit.problem) {
      stage.lines([fit.ellipse.map((point) => plus(point, fit.mean))], {
        colour: "text",
        alpha: 0.55,
      });
      fit.tips.forEach((tip, n) => stage.componentArrow(fit.mean, plus(fit.mean, tip), n));
    }
    if (all.get(ringed)) stage.ring(all.get(ringed), "text");
    element.querySelectorAll(".scree-bar").forEach((bar, n) => {
      bar.querySelector(".track > *").style.width = `${100 * (fit.shares?.[n] ?? 0)}%`;
      bar.querySelector("output").textContent = fit.texts?.[n] ?? "none";
    });
    find("#move-problem").textContent = fit.problem ?? "";
    find("#move-remove").disabled = !all.get(ringed);
  }

  /** Show a new fit, reversing its arrows if PC1 would otherwise jump to point the other way. */
  function accept(next) {
    const reversed = fit?.tips && next.tips && dot(fit.tips[0], next.tips[0]) < 0;
    fit = { tips: fit?.tips, ...next };
    if (reversed) fit.tips = next.tips.map((tip) => times(tip, -1));
    element.fit = fit;
    draw();
  }

  /** Ask the server for a new fit, with at most one request on its way at a time. */
  async function refit() {
    outdated = asking;
    if (asking) return;
    asking = true;
    awaitSettling(() => !element.isConnected || !asking);
    const body = JSON.stringify({ search: location.search, changes: inTableUnits() });
    const answer = await fetch("api/refit", { method: "POST", body })
      .then((response) => response.json())
      .catch(() => ({ error: "The server did not answer." }));
    asking = false;
    accept(answer.error ? { problem: answer.error } : answer);
    if (outdated) refit();
  }

  /** Write the changes into the URL. The answer brings their fit. */
  function save() {
    sendEdit("keep_changes", { changes: inTableUnits() }, { gesture });
  }

  /** Move a row to a point, kept inside the plot; or remove the row if the point is null. */
  function change(row, point) {
    const pixel = point && stage.toPixel(point);
    const { left, top, width, height } = stage.area;
    const within = (value, start, length) =>
      Math.min(Math.max(value, start + 4), start + length - 4);
    if (point)
      changes.set(
        row,
        stage.toData([within(pixel[0], left, width), within(pixel[1], top, height)]),
      );
    else if (row >= spec.firstNew) changes.delete(row);
    else changes.set(row, null);
    ringed = row;
    draw();
    if (pull) refit();
    else save();
  }

  /** The row nearest to a pixel, or null if none is within `reach` pixels. */
  function nearest(pixel, reach) {
    let found = null;
    for (const [row, point] of points()) {
      const distance = point ? Math.hypot(...minus(stage.toPixel(point), pixel)) : Infinity;
      if (distance <= reach) [found, reach] = [row, distance];
    }
    return found;
  }

  const add = (point) => change(Math.max(spec.firstNew - 1, ...changes.keys()) + 1, point);
  const actions = {
    "move-add": () =>
      add(plus(spec.frame.middle, [0.35 * spec.frame.size[0], -0.3 * spec.frame.size[1]])),
    "move-remove": () => points().get(ringed) && change(ringed, null),
    "move-next": () => {
      const rows = [...points()].filter(([, point]) => point).map(([row]) => row);
      ringed = rows[(rows.indexOf(ringed) + 1) % rows.length];
      draw();
    },
    "move-reset": () => {
      [changes, ringed] = [new Map(), null];
      save();
    },
  };
  element.addEventListener("pointerdown", () => (gesture = {}));
  element.addEventListener("click", ({ target }) => {
    actions[target.id]?.();
    if (target.id === "move-add" || target.id === "move-next")
      stage.canvas.focus({ preventScroll: true });
  });
  stage.canvas.addEventListener("dblclick", (event) => {
    const row = nearest(stage.pixelOf(event), 10);
    if (row === null) add(stage.toData(stage.pixelOf(event)));
  });
  stage.canvas.addEventListener("keydown", (event) => {
    const step = KEYS[event.key];
    const point = points().get(ringed);
    if (step && point) change(ringed, plus(point, times(step, KEY_STEP * stage.units[0])));
    else if (step || event.key === " ") actions["move-next"]();
    else if (event.key === "Delete" || event.key === "Backspace") actions["move-remove"]();
    else return;
    event.preventDefault();
  });
  stage.onDrag({
    grabs: (pixel, byFinger) => nearest(pixel, byFinger ? 20 : 10) !== null,
    start: (pixel) => {
      ringed = nearest(pixel, 20);
      pull = minus(stage.toPixel(points().get(ringed)), pixel);
      draw();
    },
    move: (pixel) => change(ringed, stage.toData(plus(pixel, pull))),
    end: () => {
      pull = null;
      save();
    },
  });

  return (next) => {
    const isOtherData = next.data !== spec?.data;
    spec = next;
    if (isOtherData) [fit, ringed] = [null, null];
    // Otherwise the points have been moved again since this spec was made.
    if (isOtherData || (!pull && isIdle())) changes = new Map(scaled(next.changes, -1));
    accept(next.fit);
  };
}
