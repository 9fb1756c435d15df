// A redraw may remove the control that has the focus. A keyboard's user must not lose their place.

export function watchFocus() {
  let path = []; // the focused control, and all that it lies within
  document.addEventListener("focusin", (event) => {
    path = event.target.matches(":focus-visible") ? event.composedPath() : [];
  });
  document.addEventListener("click", ({ target }) => {
    if (target.id === "skip") document.querySelector("main").focus();
  });
  new MutationObserver(() => {
    const [control] = path;
    if (!control || control.isConnected || document.activeElement !== document.body) return;
    const sameEdit = [...document.querySelectorAll("button[data-edit]")].find(({ dataset }) =>
      ["edit", "arguments"].every((key) => dataset[key] === control.dataset[key]),
    );
    const around = path.find((part) => part.isConnected && part.querySelector("button"));
    (sameEdit ?? around.querySelector("button:not(:disabled)"))?.focus();
    if (document.activeElement === document.body) document.querySelector("main").focus();
  }).observe(document.body, { subtree: true, childList: true });
}
