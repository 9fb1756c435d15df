// The browser's half of components/framework/edits.py.

const RESENT = 8;
let recent = [];
let serial = 0;

/** Ask the server to apply the edit of this name. */
export function sendEdit(edit, args = {}) {
  recent = [...recent, { serial: ++serial, edit, arguments: args }].slice(-RESENT);
  window.dash_clientside.set_props("edits", { data: recent });
}

/** `element` is the one that names the edit; see `calls` in components/framework/edits.py. */
export function sendFrom(element, more) {
  sendEdit(element.dataset.edit, { ...JSON.parse(element.dataset.arguments), ...more });
}

export function watchControls() {
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button[data-edit]");
    if (button) sendFrom(button);
  });
  // Captured, since React puts a control back to its last rendered value after the event.
  document.addEventListener(
    "change",
    ({ target }) => {
      const field = target.type !== "range" && target.closest("[data-edit]");
      if (!field) return;
      const reopening = target.closest("#dataset") ? { left_at: window.leftAt(target.value) } : {};
      sendFrom(field, { value: target.value, on: target.checked, ...reopening });
    },
    { capture: true },
  );
}
