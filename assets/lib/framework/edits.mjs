// Turn clicks and changes into the edits that their controls name (components/framework/edits.py).
import { leftAt } from "../page/visitor.mjs";
import { isIdle, sendEdit } from "./requests.mjs";

export { sendEdit };

/** Send the edit that this element names, with further arguments. */
function sendFrom(element, more, options) {
  sendEdit(element.dataset.edit, { ...JSON.parse(element.dataset.arguments), ...more }, options);
}

function onChange({ target }) {
  const field = target.type !== "range" && target.closest("[data-edit]");
  if (!field) return;
  const reopening = target.closest("#dataset") ? { left_at: leftAt(target.value) } : {};
  // Typed text that is refused stays, to be corrected. A tick or a choice goes back.
  const control = target.type === "text" ? null : target;
  sendFrom(field, { value: target.value, on: target.checked, ...reopening }, { control });
}

export function watchControls() {
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button[data-edit]");
    if (button) sendFrom(button);
  });
  // Captured, since React puts a control back to its last rendered value after the event.
  document.addEventListener("change", onChange, { capture: true });
}

// A slider edits while it moves, as fast as the server answers, and is one step for Back to undo.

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
