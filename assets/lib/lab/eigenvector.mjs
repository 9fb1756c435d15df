// Why eigenvectors (components/panels/lab/eigenvector.py): a unit vector v, and its image Cv.
import { number } from "./formats.mjs";
import { addInput, animate, eased } from "./parts.mjs";
import { some, Stage } from "./stage.mjs";
import { angleOf, apply, direction, dot, halfTurn, minus, mix, times } from "./vectors.mjs";

const ORIGIN = [0, 0];
const SNAP = 2; // degrees within which a dragged v settles on an eigenvector
const LINED_UP = 0.05; // degrees
const CLOUD_SIZE = 1.2; // the distance of the furthest points, in lengths of v
const REACH_OF_FINGER = 40; // pixels
const CIRCLE = Array.from({ length: 121 }, (_, n) => direction(3 * n));
/** The smallest turn that takes the line at one angle onto the line at another. */
const turnBetween = (from, to) => halfTurn(to - from + 90) - 90;

export function mount(element) {
  const find = (selector) => element.querySelector(selector);
  const [stage, curve] = [...element.querySelectorAll("canvas")].map((c) => new Stage(c, draw));
  const input = addInput(element, { id: "vector-angle", type: "number", step: "any" });
  input.className = "form-control form-control-sm";
  const found = new Set(); // the components whose eigenvectors v has been on
  let spec = null;
  let angle = 0;
  let trail = []; // the angles of v before each multiplication
  let goal = null; // the angle to which a multiplication is taking v
  let stop = () => {};

  const image = (v) => apply(spec.covariance, v);
  const drawnImage = (v) => times(image(v), spec.magnification);
  const variance = (degrees) => Math.max(0, dot(direction(degrees), image(direction(degrees))));
  const nearEigenvector = (degrees, within) =>
    spec.eigenAngles.findIndex((eigen) => Math.abs(turnBetween(degrees, eigen)) < within);

  function drawBackground() {
    stage.clear(false);
    const extent = (axis) => Math.max(1, ...CIRCLE.map((v) => drawnImage(v)[axis]));
    const size = [0, 1].map((axis) => 2.5 * extent(axis));
    stage.look(ORIGIN, stage.unitsFor({ size, sameScale: true }));
    const { left, top, width } = stage.area;
    const [x, y] = stage.toData([left + width, top]);
    stage.lines([[[-x, 0], [x, 0]], [[0, -y], [0, y]]], { colour: "faint" });
    const points = spec.points.map((point) => times(point, CLOUD_SIZE));
    stage.points(points, { looks: [[stage.colour("axis")]] }, { size: 0.9 });
    stage.lines([CIRCLE], { colour: "muted" });
    const small = { colour: "muted", size: 0.9, room: width / 2 - stage.em };
    const [middle, level] = stage.toPixel(ORIGIN);
    stage.text(spec.titles[0], [left + width, level + stage.em], { ...small, align: "right" });
    stage.text(spec.titles[1], [middle - 6, top + stage.em / 2], { ...small, align: "right" });
    return points;
  }

  function drawVectors() {
    const [points, v] = [drawBackground(), direction(angle)];
    const feet = points.map((point) => times(v, dot(point, v)));
    for (const n of found) {
      const along = direction(spec.eigenAngles[n]);
      const colour = `pc-${n + 1}`;
      stage.line(times(along, -9), times(along, 9), { colour, dash: [6, 5], width: 1.5 });
      const away = dot(along, v) > 0 ? -0.7 : 0.7; // or the arrows would cover the name
      stage.text(`PC${n + 1}`, stage.toPixel(times(along, away)), { colour, bold: true });
    }
    if (spec.parts === "variance") {
      stage.lines(some(points.map((point, n) => [point, feet[n]])), { colour: "faint" });
      stage.line(times(v, -9), times(v, 9), { colour: "axis" });
    } else {
      if (spec.parts === "product") {
        // Each row z pulls with z (z·v), and Cv is the average of those pulls.
        const rows = some(spec.points).map((point) => times(point, spec.cloudRadius));
        const pulls = rows.map((z) => [ORIGIN, times(z, dot(z, v) * spec.magnification)]);
        stage.lines(pulls, { colour: "image", alpha: 0.3 });
      } else {
        const spokes = some(CIRCLE, 31).map((start) => [start, drawnImage(start)]);
        stage.lines(spokes, { colour: "image", alpha: 0.2 });
        stage.lines([CIRCLE.map(drawnImage)], { colour: "image", width: 1.5, fill: 0.05 });
      }
      stage.lines(trail.map((before) => [ORIGIN, direction(before)]), { colour: "axis", width: 2 });
      stage.line(v, drawnImage(v), { colour: "image", dash: [2, 3] });
    }
    stage.ring(v, "text", true);
    // Each name stands on the side away from the other arrow.
    const side = turnBetween(angle, angleOf(image(v))) < 0 ? -1.4 : 1.4;
    if (spec.parts !== "variance") {
      const [name, aside] = [spec.imageName, side * (0.6 + spec.imageName.length / 5)];
      stage.arrow(ORIGIN, drawnImage(v), { name, colour: "image", aside, width: 2.6 });
    }
    const hasShadows = ["variance", "product"].includes(spec.parts);
    stage.arrow(ORIGIN, v, { name: "v", colour: "text", aside: -side, width: hasShadows ? 0.5 : 1 });
    if (hasShadows) stage.points(feet, { looks: [[stage.colour("text")]] }, { size: spec.parts === "product" ? 0.45 : 0.8, alpha: 0.5 });
  }

  function drawCurve() {
    const heights = Array.from({ length: 181 }, (_, degrees) => [degrees, variance(degrees)]);
    const peak = Math.max(...heights.map(([, height]) => height));
    curve.clear();
    curve.look([90, 0.7 * peak], curve.unitsFor({ size: [196, 1.5 * peak] }));
    curve.axes(["Angle of v", "Variance"], [0, 45, 90, 135, 180]);
    curve.lines([heights], { colour: "text", width: 2 });
    for (const n of found) {
      const [at, colour] = [spec.eigenAngles[n], `pc-${n + 1}`];
      curve.line([at, 0], [at, variance(at)], { colour, width: 1.5, dash: [6, 5] });
      const [x, y] = curve.toPixel([Math.min(Math.max(at, 4), 176), variance(at)]);
      curve.text(`λ${"₁₂"[n]}`, [x, y - 0.9 * curve.em], { colour, bold: true });
    }
    const dots = { looks: [[curve.colour("text")]] };
    curve.points(trail.map((before) => [halfTurn(before), variance(before)]), dots, { alpha: 0.3 });
    curve.points([[halfTurn(angle), variance(angle)]], dots, { alpha: 1, size: 1.2 });
  }

  function verdict(component) {
    const stretch = `Cv = ${number(variance(angle))} v`;
    if (!spec.eigenAngles.length) return `The cloud is round, so ${stretch} for every v.`;
    if (component >= 0) {
      const extreme = component ? "least" : "most";
      return `Lined up: ${stretch}. This v is an eigenvector, ${spec.whose}${component + 1}, with the ${extreme} variance.`;
    }
    const gap = Math.abs(turnBetween(angle, angleOf(image(direction(angle)))));
    const count = trail.length ? `After ${trail.length} × C, ` : "";
    return `${count}Cv points ${gap.toFixed(gap < 10 ? 1 : 0)}° away from v, towards more variance.`;
  }

  function draw() {
    if (!spec) return;
    const [v, component] = [direction(angle), nearEigenvector(angle, LINED_UP)];
    if (component >= 0) found.add(component);
    drawVectors();
    drawCurve();
    // What is only a rounding error beside the other entry is written as 0.
    const written = (pair) =>
      pair.map((value) => number(Math.abs(value) < 1e-12 * Math.hypot(...pair) ? 0 : value));
    find("#vector-itself").textContent = written(v).join("\n");
    find("#vector-image").textContent = written(image(v)).join("\n");
    find("#vector-variance").textContent = number(variance(angle));
    find("#vector-verdict").textContent = verdict(component);
    find("#vector-verdict").className = component < 0 ? "" : `pc pc-${component + 1}`;
  }

  function show(degrees) {
    angle = degrees;
    input.value = Number((((angle % 360) + 360) % 360).toFixed(2));
    draw();
  }

  function forgetMultiplying() {
    stop();
    [trail, goal] = [[], null];
  }

  function turnTo(pixel) {
    forgetMultiplying();
    const pointed = angleOf(stage.toData(pixel));
    const near = nearEigenvector(pointed, SNAP);
    show(near < 0 ? Math.round(pointed) : pointed + turnBetween(pointed, spec.eigenAngles[near]));
  }

  /** Replace v by Cv, cut back to length 1. */
  function multiply() {
    stop();
    const from = goal ?? angle;
    // Exactly on an eigenvector, only rounding errors could turn v.
    const isStill = nearEigenvector(from, 1e-6) >= 0;
    const to = from + (isStill ? 0 : turnBetween(from, angleOf(image(direction(from)))));
    trail.push(from);
    goal = to;
    stop = animate(0.5, (fraction) => show(mix(from, to, eased(fraction))));
  }

  const distanceFromTip = (pixel) => Math.hypot(...minus(pixel, stage.toPixel(direction(angle))));
  stage.onDrag({
    grabs: (pixel, byFinger) => !byFinger || distanceFromTip(pixel) < REACH_OF_FINGER,
    start: turnTo,
    move: turnTo,
  });
  input.addEventListener("input", () => {
    forgetMultiplying();
    if (Number.isFinite(input.valueAsNumber)) angle = input.valueAsNumber;
    draw();
  });
  element.addEventListener("click", ({ target }) => {
    if (target.id === "vector-multiply") multiply();
    if (target.id !== "vector-restart") return;
    forgetMultiplying();
    show(spec.firstAngle);
  });

  return (next) => {
    const task = ({ covariance, parts, firstAngle }) => `${covariance} ${parts} ${firstAngle}`;
    const isSameTask = spec && task(spec) === task(next);
    spec = next;
    if (isSameTask) return draw();
    found.clear();
    // The ellipse shows both eigenvectors, so there is nothing left to find.
    if (spec.parts === "ellipse") spec.eigenAngles.forEach((_, n) => found.add(n));
    forgetMultiplying();
    show(spec.firstAngle);
  };
}
