// What only this browser knows: its screen, its theme, its uploads, and the lessons it has finished.

const REMEMBERED_UPLOADS = 8;
const MOST_KEYS = 500;
const root = document.documentElement;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const othersLinks = {}; // links to other people's uploads, which must not outlast this tab
let opened = [];

/** Lasting storage; or a stand-in if that is blocked, as it may be inside a course page. */
export const kept = (() => {
  try {
    return localStorage;
  } catch {
    return {};
  }
})();
export const sight = { zooms: [] }; // what is in sight in each plot that is zoomed in
export const isTouch = () => matchMedia("(pointer: coarse)").matches;

const linksFor = (upload) => (kept[`upload-${upload}`] ? kept : othersLinks);
/** The link at which an upload was last edited in this browser, or null. */
export const leftAt = (upload) => linksFor(upload)[`left-${upload}`] || null;

/** Note the upload on show, and where an edit from one link to another has left it. */
export function rememberUpload(upload, before, after) {
  if (!upload) return;
  if (!opened.includes(upload)) opened = [upload, ...opened].slice(0, REMEMBERED_UPLOADS);
  const [wasPlain, isPlain] = [before, after].map((link) => link.startsWith("?data="));
  if (before === after || (wasPlain && isPlain)) return;
  linksFor(upload)[`left-${upload}`] = isPlain ? "" : after;
}

export function watchLessons() {
  document.addEventListener("click", ({ target }) => {
    if (target.dataset?.finishes) kept[`finished-${target.dataset.finishes}`] = "yes";
  }, { capture: true }); // before the click's own request
}

const keptNames = (prefix) =>
  Object.keys(kept).flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : []));

/** The keys to this browser's uploads, with which the server tells an owner from a guest. */
export const ownKeys = () =>
  [...new Set(keptNames("upload-").map((upload) => kept[`upload-${upload}`]))].slice(-MOST_KEYS);

/** The columns that Share last withheld from each upload. */
export const withheldColumns = () =>
  Object.fromEntries(keptNames("withheld-").map((id) => [id, JSON.parse(kept[`withheld-${id}`])]));

/** The fields of `Visitor` in components/shell.py. */
export function describeVisitor() {
  const owned = keptNames("upload-");
  const screen = {
    dark: root.dataset.bsTheme === "dark",
    touch: isTouch(),
    dense: devicePixelRatio > 1,
    narrow: innerWidth < 560,
    zooms: sight.zooms,
  };
  return { screen, owned, edited: owned.filter(leftAt), opened, finished: keptNames("finished-") };
}

/** Apply the theme now, and call `onChange` whenever it changes. */
export function watchTheme(onChange) {
  const apply = () => (root.dataset.bsTheme = kept.theme ?? (prefersDark.matches ? "dark" : "light"));
  apply();
  prefersDark.addEventListener("change", () => (apply(), onChange()));
  document.addEventListener("click", ({ target }) => {
    if (!target.closest("#theme")) return;
    kept.theme = root.dataset.bsTheme === "dark" ? "light" : "dark";
    apply();
    onChange();
  });
}
