// The keys of presenter mode (components/panels/frame/presenter.py). Remote clickers send Page Up/Down.
import { sendEdit } from "../framework/edits.mjs";

const STEPS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };

export function watchPresenterKeys() {
  document.addEventListener(
    "keydown",
    (event) => {
      const { key, target } = event;
      // With Shift, the arrows go to the plot that has the focus.
      if (!document.querySelector(".presenting") || event.shiftKey || event.altKey) return;
      if (target.closest("dialog")) return;
      if (key === "Escape") return sendEdit("toggle_presenting");
      const usesArrows =
        key.startsWith("Arrow") &&
        target.matches("input:not([type=checkbox], [type=number]), select");
      if (!(key in STEPS) || usesArrows) return;
      event.preventDefault();
      event.stopPropagation();
      const inPlay = document.getElementById(STEPS[key] > 0 ? "play-next" : "play-previous");
      if (inPlay && !document.getElementById("lesson")) inPlay.click();
      else sendEdit("advance", { by: STEPS[key] });
    },
    { capture: true },
  );
}
