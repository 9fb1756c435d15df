// Moving about the page: the focus, the sidebar, scrolling, and the keys of presenter mode.
import { sendEdit } from "../framework/edits.mjs";
import { whenIdle } from "../framework/requests.mjs";
import { kept } from "./visitor.mjs";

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

// The sidebar folds away; styles/3-shell.css says where it does so unasked. On a narrow screen it
// is a drawer that slides in over the plots.

const isNarrow = () => matchMedia("(max-width: 899.98px)").matches;
const isSidebarShown = () => document.getElementById("sidebar").offsetWidth > 0;

export function watchSidebar() {
  const choices = document.documentElement.dataset;
  if (kept.sidebar) choices.sidebar = kept.sidebar;
  const fold = () => {
    const choice = isSidebarShown() ? "folded" : "open";
    if (document.getElementById("lesson")) choices.sidebarInLessons = choice;
    else kept.sidebar = choices.sidebar = choice;
  };
  // Style sheets decide whether it is shown, so its size is what tells the button.
  const sizes = new ResizeObserver(() => {
    document.getElementById("open-controls").ariaExpanded = isSidebarShown();
  });
  whenIdle().then(() => sizes.observe(document.getElementById("sidebar")));

  const setOpen = (open) => {
    const losesFocus = !open && document.querySelector(".drawer-open #sidebar:focus-within");
    document.body.classList.toggle("drawer-open", open);
    if (losesFocus) document.getElementById("open-controls").focus();
  };
  document.addEventListener("click", ({ target }) => {
    if (target.closest("#open-controls")) {
      if (!isNarrow()) return fold();
      setOpen(true);
      document.getElementById("close-controls").focus();
    } else if (target.closest("#close-controls") || !target.closest("#sidebar")) {
      setOpen(false);
    }
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && setOpen(false));
  document.addEventListener("focusin", ({ target }) => {
    if (!target.closest("#sidebar, #open-controls")) setOpen(false);
  });
}

// Bring into sight what a click has just opened, since it may lie beyond the window's edge.

const OPENED = ".views .equations, .fold > .opened:not(:empty)";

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
    // Its plots take up their room a moment later.
    const block = part.matches(".equations") ? "start" : "nearest";
    setTimeout(() => part.closest(".card")?.scrollIntoView({ block }), 60);
  }).observe(document.body, { subtree: true, childList: true });
}

/** Another tab, or another step of a lesson, starts at its top. */
export function watchPlace() {
  let place = null;
  new MutationObserver(() => {
    const [tab, step] = [document.getElementById("shell"), document.querySelector("#lesson h2")];
    const before = place;
    place = `${tab?.classList[0]} ${step?.textContent}`;
    if (place !== before) for (const part of [window, document.querySelector("main")]) part?.scrollTo(0, 0);
  }).observe(document.body, { subtree: true, childList: true });
}

// The keys of presenter mode (components/panels/frame/presenter.py). Remote clickers send Page Up/Down.

const STEPS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };

export function watchPresenterKeys() {
  let typedIn = null; // a text field whose typing has not been entered yet
  document.addEventListener("input", ({ target }) => (typedIn = target.type === "text" && target));
  document.addEventListener("change", () => (typedIn = null));
  document.addEventListener(
    "keydown",
    (event) => {
      const { key, target } = event;
      // With Shift, the arrows go to the plot or the control that has the focus.
      if (!document.querySelector(".presenting") || event.shiftKey || event.altKey) return;
      if (target.closest("dialog")) return;
      if (key === "Escape") return sendEdit("toggle_presenting");
      const isTyping = key.startsWith("Arrow") && target === typedIn;
      if (!(key in STEPS) || isTyping) return;
      event.preventDefault();
      event.stopPropagation();
      const inPlay = document.getElementById(STEPS[key] > 0 ? "play-next" : "play-previous");
      const onward = STEPS[key] > 0 && document.querySelector("[data-finishes], .lessons .next");
      if (onward) onward.click();
      else if (inPlay && !document.getElementById("lesson")) inPlay.click();
      else sendEdit("advance", { by: STEPS[key] });
    },
    { capture: true },
  );
}
