// Inputs and animation, for the scripts that draw on a canvas.

/** Add an input to the element's .input-slot. One made by Dash would be reset by every redraw. */
export function addInput(element, properties) {
  const input = Object.assign(document.createElement("input"), properties);
  element.querySelector(".input-slot").append(input);
  return input;
}

/** Call `step` with 0…1 on each frame for some seconds. Returns a function that stops it. */
export function animate(seconds, step, done = () => {}) {
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const start = performance.now();
  let request = requestAnimationFrame(function frame() {
    const fraction = still ? 1 : Math.min(1, (performance.now() - start) / (1000 * seconds || 1));
    step(fraction);
    if (fraction < 1) request = requestAnimationFrame(frame);
    else done();
  });
  return () => cancelAnimationFrame(request);
}

export const eased = (fraction) => fraction * fraction * (3 - 2 * fraction);
