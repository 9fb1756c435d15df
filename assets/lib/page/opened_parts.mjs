// Bring into sight what a click has just opened, since it may lie beyond the window's edge.

const OPENED = ".math > .formula, .fold > .opened:not(:empty)";

export function watchOpenings() {
  let known = null; // what was open at the last click; what a link opens stays where it is
  const identity = (part) => part.closest("[id]").id;
  const openParts = () => [...document.querySelectorAll(OPENED)];

  const remember = ({ target }) => {
    known = target.closest("main") ? new Set(openParts().map(identity)) : null;
  };
  for (const type of ["pointerdown", "keydown"])
    document.addEventListener(type, remember, { capture: true });
  new MutationObserver(() => {
    const part = known && openParts().find((open) => !known.has(identity(open)));
    if (!part) return;
    known = null;
    const isMath = part.matches(".formula");
    // Its plots take up their room a moment later.
    setTimeout(
      () =>
        (isMath ? part : part.closest(".card")).scrollIntoView({
          block: isMath ? "center" : "nearest",
        }),
      60,
    );
  }).observe(document.body, { subtree: true, childList: true });
}
