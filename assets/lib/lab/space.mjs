// Three dimensions (components/panels/lab/space.py), seen without perspective, as PCA sees them.
// A view is three perpendicular unit vectors: to the right, up, and towards the reader.
import { percent } from "./formats.mjs";
import { animate, eased } from "./parts.mjs";
import { some, Stage } from "./stage.mjs";
import { apply, covarianceAlong, dot, minus, plus, radians, times, turned } from "./vectors.mjs";

const KEYS = { ArrowLeft: [-15, 0], ArrowRight: [15, 0], ArrowUp: [0, -15], ArrowDown: [0, 15] };
const STRAIGHT = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const unit = (vector) => times(vector, 1 / Math.hypot(...vector));

/** The view after the cloud is dragged by so many pixels. */
function dragged(view, [dx, dy]) {
  if (!dx && !dy) return view;
  const sideways = unit(minus(times(view[0], dx), times(view[1], dy)));
  return view.map((axis) => turned(axis, sideways, view[2], radians(Math.hypot(dx, dy) / 2)));
}

/** Return a function from 0…1 to the views between two, which tilt and spin the shortest way. */
function between(from, to) {
  const offAxis = minus(to[2], times(from[2], dot(to[2], from[2])));
  const towards = Math.hypot(...offAxis) > 1e-7 ? unit(offAxis) : from[0];
  const tilt = Math.atan2(dot(to[2], towards), dot(to[2], from[2]));
  const tilted = (fraction) => from.map((axis) => turned(axis, from[2], towards, fraction * tilt));
  const spin = Math.atan2(dot(to[0], tilted(1)[1]), dot(to[0], tilted(1)[0]));
  return (fraction) =>
    tilted(fraction).map((axis, _, [right, up]) => turned(axis, right, up, fraction * spin));
}

export function mount(element) {
  const stage = new Stage(element.querySelector("canvas"), draw);
  const firstView = () => dragged(dragged(spec.axes, [0, -105]), [-75, 0]); // all three arrows show
  let [spec, view, radius, last] = [null, null, 1, null];
  let stop = () => {};

  function draw() {
    if (!spec) return;
    stage.clear(false);
    stage.look([0, 0], stage.unitsFor({ size: [2.2 * radius, 2.2 * radius], sameScale: true }));
    const seen = (point) => apply(view.slice(0, 2), point);
    STRAIGHT.forEach((axis, n) => {
      const end = seen(times(axis, radius));
      stage.line(times(end, -1), end, { colour: "axis" });
      const align = ["left", "center", "right"][
        1 + Math.round(Math.max(-1, Math.min(1, end[0] / radius)))
      ];
      stage.text(spec.titles[n], stage.toPixel(times(end, 1.04)), { colour: "muted", align });
    });

    const [across, up, normal] = spec.axes;
    const half = [across, up].map((axis) =>
      times(axis, Math.max(...spec.points.map((p) => Math.abs(dot(p, axis))))),
    );
    const rim = Array.from({ length: 73 }, (_, n) => [
      Math.cos(radians(5 * n)),
      Math.sin(radians(5 * n)),
    ]);
    const plane = rim.map(([a, b]) =>
      seen(times(plus(times(half[0], a), times(half[1], b)), 1.08)),
    );
    // Points on the far side of the plane are drawn first, so that it veils them.
    const isNear = (point) => dot(point, normal) * dot(view[2], normal) >= 0;
    stage.points(
      spec.points.map((point) => (isNear(point) ? null : seen(point))),
      spec.cloud,
      { alpha: 0.55 },
    );
    stage.lines([plane], { colour: "accent", alpha: 0.6, fill: 0.1 });
    const drops = some(spec.points, 200).map((p) => [
      seen(p),
      seen(minus(p, times(normal, dot(p, normal)))),
    ]);
    stage.lines(drops, { colour: "muted", alpha: 0.4 });
    stage.points(
      spec.points.map((point) => (isNear(point) ? seen(point) : null)),
      spec.cloud,
      { alpha: 0.9 },
    );
    spec.tips.forEach((tip, n) => stage.componentArrow([0, 0], seen(tip), n));

    const [x, y, depth] = view.map((axis) => covarianceAlong(spec.covariance, axis, axis));
    element.querySelector("#space-seen").textContent = percent((x + y) / (x + y + depth));
  }

  function show(next) {
    view = next;
    draw();
  }

  element.addEventListener("click", ({ target }) => {
    const [across, up, normal] = spec.axes;
    const goals = {
      "space-down": spec.axes,
      "space-edge": [across, normal, times(up, -1)],
      "space-start": firstView(),
    };
    if (!goals[target.id]) return;
    const path = between(view, goals[target.id]);
    stop();
    stop = animate(1.2, (fraction) => show(path(eased(fraction))));
  });
  stage.canvas.addEventListener("keydown", (event) => {
    if (!KEYS[event.key]) return;
    event.preventDefault();
    stop();
    show(dragged(view, KEYS[event.key]));
  });
  stage.onDrag({
    // Near the corners a finger still scrolls the page.
    grabs: (pixel, byFinger) => !byFinger || Math.hypot(...stage.toData(pixel)) < 0.9 * radius,
    start: (pixel) => {
      stop();
      last = pixel;
    },
    move: (pixel) => {
      show(dragged(view, minus(pixel, last)));
      last = pixel;
    },
  });

  return (next) => {
    const isOtherCloud = `${next.axes}` !== `${spec?.axes}`;
    spec = next;
    if (isOtherCloud) view = firstView();
    radius = Math.max(...spec.points.map((point) => Math.hypot(...point)));
    draw();
  };
}
