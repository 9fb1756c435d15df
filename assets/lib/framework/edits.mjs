// Turn clicks and changes into the edits that their controls name (components/framework/edits.py).
import { leftAt } from "../page/visitor.mjs";
import { sendEdit } from "./requests.mjs";

export { sendEdit };

/** Send the edit that this element names, with further arguments. */
export function sendFrom(element, more, options) {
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
