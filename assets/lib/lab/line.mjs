// Find PC1 yourself (components/panels/lab/line.py). The variance along u is uᵀCu.
import { number } from "./formats.mjs";
import { addInput } from "./parts.mjs";
import { some, Stage } from "./stage.mjs";
import { angleOf, covarianceAlong, direction, dot, halfTurn, minus, plus, times } from "./vectors.mjs";

const NEAR_PEAK = 3; // degrees; both sides are lower only within half of this of the peak
const REACH_OF_FINGER = 30; // pixels

export function mount(element) {
  const find = (selector) => element.querySelector(selector);
  const canvases = [...element.querySelectorAll("canvas")];
  const [stage, curve] = canvases.map((canvas) => new Stage(canvas, draw));
  const input = addInput(element, { id: "line-angle", type: "number", step: "any" });
  input.className = "form-control form-control-sm";
  const explored = new Set(); // the whole degrees that the line has passed through
  let spec = null;
  let angle = 0;

  const variance = (degrees) =>
    Math.max(0, covarianceAlong(spec.covariance, direction(degrees), direction(degrees)));
  const total = () => spec.covariance[0][0] + spec.covariance[1][1];

  /** The point on a line through the mean, `fraction` of the way to the plot's edge. */
  function along(degrees, fraction) {
    const [u, { width, height }] = [direction(degrees), stage.area];
    const toEdge = Math.min(width / 2 / Math.abs(u[0]), height / 2 / Math.abs(u[1]));
    return plus(spec.mean, times(u, fraction * toEdge * stage.units[0]));
  }

  function drawLine(degrees, name, labelAt, style) {
    stage.line(along(degrees, -1.1), along(degrees, 1.1), style);
    if (name)
      stage.text(name, stage.toPixel(along(degrees, labelAt)), {
        colour: style.colour,
        bold: true,
      });
  }

  function drawPoints() {
    stage.clear();
    stage.look(spec.mean, stage.unitsFor(spec.frame));
    stage.axes(spec.titles);
    const u = direction(angle);
    const points = spec.points.map((point) => plus(point, spec.mean));
    const feet = spec.points.map((point) => plus(times(u, dot(point, u)), spec.mean));
    stage.lines(some(points.map((point, n) => [point, feet[n]])), { colour: "axis" });
    stage.points(points, spec.cloud);
    drawLine(angle, "", 0, { colour: "text", width: 2 });
    stage.points(feet, { looks: [[stage.colour("text")]] }, { size: 0.75 });
    Object.entries(spec.regressions).forEach(([name, degrees], n) => {
      drawLine(degrees, name, n ? 0.75 : -0.6, {
        colour: "muted",
        width: 2,
        dash: n ? [2, 4] : [9, 5],
      });
    });
    if (spec.answer !== null) drawLine(spec.answer, "PC1", 0.5, { colour: "pc-1", width: 2.5 });
    for (const end of [-0.9, 0.9]) stage.ring(along(angle, end), "text", true);
  }

  /** Plot variance against angle: until the answer is revealed, only at the angles tried. */
  function drawCurve() {
    curve.clear();
    curve.look([90, total() / 2], curve.unitsFor({ size: [190, 1.12 * total()] }));
    curve.axes(["Angle", "Kept"], [0, 45, 90, 135, 180]);
    const known = [...Array(180).keys()].filter((n) => spec.answer !== null || explored.has(n));
    curve.lines(
      known.map((n) => [
        [n, variance(n)],
        [n + 1, variance(n + 1)],
      ]),
      { colour: "text", width: 2.5 },
    );
    if (spec.answer !== null) {
      curve.line([spec.answer, 0], [spec.answer, total()], { colour: "pc-1" });
    }
    curve.points(
      [[halfTurn(angle), variance(angle)]],
      { looks: [[curve.colour("text")]] },
      { alpha: 1 },
    );
  }

  function draw() {
    if (!spec) return;
    explored.add(Math.floor(halfTurn(angle)));
    drawPoints();
    drawCurve();
    find("#line-kept").textContent = number(variance(angle));
    find("#line-lost").textContent = number(variance(angle + 90));
    const isPeak = [-1, 1].every((side) => variance(angle + side * NEAR_PEAK) < variance(angle));
    find("#line-found").hidden = !isPeak || spec.answer !== null;
    find("#line-share").style.width = `${(100 * variance(angle)) / total()}%`;
  }

  function turnTo(pixel) {
    const goal = halfTurn(Math.round(10 * angleOf(minus(stage.toData(pixel), spec.mean))) / 10);
    const swept = halfTurn(goal - angle + 90) - 90;
    for (let step = 0; step < Math.abs(swept); step += 0.5) {
      explored.add(Math.floor(halfTurn(angle + Math.sign(swept) * step)));
    }
    input.value = (angle = goal).toFixed(1);
    draw();
  }

  const distanceFromLine = (pixel) =>
    Math.abs(dot(minus(stage.toData(pixel), spec.mean), direction(angle + 90))) / stage.units[0];
  stage.onDrag({
    grabs: (pixel, byFinger) => !byFinger || distanceFromLine(pixel) < REACH_OF_FINGER,
    start: turnTo,
    move: turnTo,
  });
  input.addEventListener("input", () => {
    if (Number.isFinite(input.valueAsNumber)) angle = input.valueAsNumber;
    draw();
  });

  return (next) => {
    if (`${next.covariance}` !== `${spec?.covariance}`) {
      explored.clear();
      input.value = angle = next.firstAngle;
    }
    spec = next;
    draw();
  };
}
