// A slider edits while it moves, as fast as the server answers, and is one step for Back to undo.
import { sendFrom } from "../framework/edits.mjs";
import { isIdle } from "../framework/requests.mjs";

let drag = null; // { input, value }
let isHeld = false;

/** A redraw brings back an older value, but the thumb belongs under the finger. */
function holdThumb() {
  const { input, value } = drag;
  if (input.value !== value) input.value = value;
  input.nextSibling.firstChild.data = value; // React keeps hold of that text node
  if (input.isConnected && (isHeld || !isIdle())) requestAnimationFrame(holdThumb);
  else drag = null;
}

function onInput({ target: input }) {
  if (!input.matches("[data-edit] > [type=range]")) return;
  if (!drag) requestAnimationFrame(holdThumb);
  if (drag?.input !== input) drag = { input };
  drag.value = input.value;
  sendFrom(input.parentElement, { value: input.value }, { gesture: drag });
}

export function watchSliders() {
  for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
    document.addEventListener(type, () => (isHeld = type === "pointerdown"));
  }
  document.addEventListener("input", onInput, { capture: true });
}
