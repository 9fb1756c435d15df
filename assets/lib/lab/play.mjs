// Play the script of components/figures/animation.py. A position counts poses from 0, and
// is fractional between two of them.
import { number } from "./formats.mjs";
import { addInput, animate, eased } from "./parts.mjs";
import { some, Stage } from "./stage.mjs";
import { apply, covarianceAlong, minus, mix, plus, times, turned } from "./vectors.mjs";

const SECONDS_PER_POSE = 1.6;
const PAUSE_MS = 1800;
const STAND_INS = { scaled: "centered", mirrored: "rotated" }; // where a script lacks the stage
const BLENDED = ["shift", "scale", "turn", "mirror", "reduce", "arrows", "originals"];

/** The two-row matrix that takes a point of the script to its x and y in the given pose. */
function screenAxes(script, { turn, mirror, scale }) {
  return [0, 1].map((n) => {
    const unit = script.points[0].map((_, dimension) => Number(dimension === n));
    const axis = script.planes.reduce(
      (vector, { start, towards, angle }) => turned(vector, start, towards, turn * angle),
      unit,
    );
    return times(axis, mix(1, script.mirror[n], mirror) * script.divisor[n] ** (1 - scale));
  });
}

/** Draw the cloud at a position, and return the four entries of its covariance matrix there. */
function drawFrame(stage, script, position) {
  const index = Math.min(Math.floor(position), script.poses.length - 2);
  const [from, to, fraction] = [
    script.poses[index],
    script.poses[index + 1],
    eased(position - index),
  ];
  const pose = Object.fromEntries(BLENDED.map((key) => [key, mix(from[key], to[key], fraction)]));
  const axes = screenAxes(script, pose);
  const mean = times(script.mean, 1 - pose.shift);
  const place = (point) => plus(apply(axes, point), mean);

  // The zoom changes by equal ratios, and the mean glides across the screen.
  stage.clear();
  const [before, after] = [stage.unitsFor(from.frame), stage.unitsFor(to.frame)];
  const units = before.map((unit, n) => unit * (after[n] / unit) ** fraction);
  const offset = (n) =>
    mix(from.frame.middle[n] / before[n], to.frame.middle[n] / after[n], fraction);
  stage.look(
    mean.map((value, n) => value + offset(n) * units[n]),
    units,
  );
  stage.axes(pose.turn > 0.02 && pose.turn < 0.98 ? ["", ""] : (fraction < 0.5 ? from : to).titles);

  const points = script.points.map((point, n) =>
    place(minus(point, times(script.lost[n], pose.reduce))),
  );
  if (pose.originals) {
    const originals = script.points.map(place);
    const errors = some(points.map((point, n) => [point, originals[n]]));
    stage.lines(errors, { colour: "muted", alpha: 0.5 * pose.originals });
    stage.points(originals, script.cloud, { alpha: 0.22 * pose.originals });
  }
  stage.points(points, script.cloud);
  stage.cross(mean, "mean", 1 - Math.max(pose.arrows, pose.originals));
  for (const { component, tip, lost } of script.arrows) {
    stage.componentArrow(mean, place(times(tip, lost ? 1 - pose.reduce : 1)), component, pose.arrows);
  }
  const covariance = (a, b) =>
    covarianceAlong(script.keptCovariance, a, b) +
    (1 - pose.reduce) ** 2 * covarianceAlong(script.lostCovariance, a, b);
  const total = script.keptCovariance.reduce(
    (sum, row, n) => sum + row[n] + script.lostCovariance[n][n],
    0,
  );
  const withoutRounding = (value, a, b) =>
    Math.abs(value) < 1e-14 * total * Math.hypot(...a) * Math.hypot(...b) ? 0 : value;
  return axes.flatMap((a) => axes.map((b) => withoutRounding(covariance(a, b), a, b)));
}

function showMatrix(cells, entries) {
  const largest = Math.max(entries[0], entries[3]);
  entries.forEach((value, n) => {
    cells[n].textContent = number(value);
    cells[n].parentElement.style.setProperty("--strength", `${(70 * Math.abs(value)) / largest}%`);
  });
}

export function mount(element) {
  const slider = addInput(element, {
    id: "play-position",
    type: "range",
    step: 0.02,
    className: "form-range",
  });
  const stage = new Stage(element.querySelector("canvas"), () => script && show(position));
  let script = null;
  let position = 0;
  let heading = 0; // where the current move will end
  let stop = () => {};

  const stops = () => script.poses.flatMap((pose, n) => (pose.stage ? [n] : []));
  const next = (from) => stops().find((n) => n > from + 1e-6) ?? stops().at(-1);
  const previous = (from) => stops().findLast((n) => n < from - 1e-6) ?? 0;
  const indexOf = (name) => {
    const index = script.poses.findIndex((pose) => pose.stage === name);
    return index < 0 ? indexOf(STAND_INS[name]) : index;
  };

  function show(at) {
    position = at;
    showMatrix(element.querySelectorAll("#play-matrix output"), drawFrame(stage, script, at));
    const current = script.poses[next(at - 0.01)].stage;
    for (const part of element.querySelectorAll("[data-stage]")) {
      if (part.matches("button")) part.ariaPressed = part.dataset.stage === current;
      else part.classList.toggle("current", part.dataset.stage === current);
    }
    slider.value = at;
  }

  function moveTo(goal, done = () => {}) {
    const [start, distance] = [position, Math.abs(goal - position)];
    const seconds = SECONDS_PER_POSE * Math.min(distance, 2.5);
    heading = goal;
    stop = animate(
      seconds,
      (fraction) => element.isConnected && show(mix(start, goal, fraction)),
      done,
    );
  }

  function pause() {
    stop();
    element.dataset.playing = "false";
  }

  function play(delay) {
    element.dataset.playing = "true";
    const goOn = () =>
      position < stops().at(-1) && element.isConnected ? play(PAUSE_MS) : pause();
    const timer = setTimeout(() => moveTo(next(position), goOn), delay);
    stop = () => clearTimeout(timer);
  }

  element.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (!button) return;
    const wasPlaying = element.dataset.playing === "true";
    pause();
    if (button.dataset.stage) moveTo(indexOf(button.dataset.stage));
    else if (button.id === "play-next") moveTo(next(wasPlaying ? position : heading));
    else if (button.id === "play-previous") moveTo(previous(wasPlaying ? position : heading));
    else if (wasPlaying) heading = position;
    else if (position < stops().at(-1)) play(0);
    else {
      show(0);
      play(PAUSE_MS / 2);
    }
  });
  slider.addEventListener("input", () => {
    pause();
    show((heading = Number(slider.value)));
  });

  return (spec) => {
    const [old, wasAt] = [script, script?.poses[next(position - 0.01)].stage];
    script = spec;
    slider.max = spec.poses.length - 1;
    pause();
    if (old?.goal === spec.goal) {
      show((heading = indexOf(wasAt)));
    } else if (spec.goal === "all") {
      show((heading = 0));
      if (!matchMedia("(prefers-reduced-motion: reduce)").matches) play(PAUSE_MS / 2);
    } else {
      show(old ? indexOf(wasAt) : previous(indexOf(spec.goal)));
      moveTo(indexOf(spec.goal));
    }
  };
}
