// A slider edits while it moves, as fast as the server answers, and is one step for Back to undo.
import { sendFrom } from "../framework/edits.mjs";

const QUIET_MS = 80;
let gesture = null;

function follow() {
  const { input, value } = gesture;
  // A redraw brings back an older value; the thumb belongs under the finger.
  if (input.value !== value) input.value = value;
  input.nextSibling.firstChild.data = value; // React keeps hold of that text node

  const now = performance.now();
  if (document.querySelector("[data-dash-is-loading=true]")) gesture.busyAt = now;
  const isQuiet = now - gesture.busyAt > QUIET_MS;
  if (isQuiet && gesture.sent !== value && input.isConnected) {
    sendFrom(input.parentElement, { value });
    Object.assign(gesture, { sent: value, busyAt: now + QUIET_MS });
  } else if (!input.isConnected || (isQuiet && !gesture.isHeld)) {
    gesture = null;
    return;
  }
  requestAnimationFrame(follow);
}

export function watchSliders() {
  let isHeld = false;
  for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
    document.addEventListener(type, () => {
      isHeld = type === "pointerdown";
      if (gesture) gesture.isHeld &&= isHeld;
    });
  }
  const start = ({ target: input }) => {
    if (!input.matches("[data-edit] > [type=range]")) return;
    if (!gesture) requestAnimationFrame(follow);
    if (gesture?.input !== input) gesture = { input, busyAt: 0, hasEntry: false };
    Object.assign(gesture, { value: input.value, isHeld });
  };
  document.addEventListener("input", start, { capture: true });

  // dcc.Location can only add to the history.
  const push = history.pushState.bind(history);
  history.pushState = (...entry) => {
    if (gesture?.hasEntry) return history.replaceState(...entry);
    if (gesture) gesture.hasEntry = true;
    return push(...entry);
  };
}
