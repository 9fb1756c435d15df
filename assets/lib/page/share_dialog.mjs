// The browser's half of components/panels/frame/share.py.
import { whenIdle } from "../framework/requests.mjs";
import { setProps } from "./notices.mjs";
import { kept, ownKeys, withheldColumns } from "./visitor.mjs";

const find = (selector) => document.querySelector(selector);
const pause = (ms) => new Promise((done) => setTimeout(done, ms));
let headingShown = null;

function clearLinks() {
  for (const id of ["share-code", "share-links"]) setProps(id, { children: null });
}

async function open() {
  // The last link, or the address before an edit lands, would be the wrong one to copy.
  clearLinks();
  find("#share-dialog").showModal();
  await whenIdle();
  await new Promise(requestAnimationFrame); // for the last answer to be drawn

  const heading = ["h2", "p"].map((tag) => find(`#shared-heading ${tag}`)?.textContent ?? "");
  const query = new URLSearchParams(location.search);
  const identity = JSON.stringify([heading, query.get("example"), query.get("data")]);
  const stage = find("#live-play [aria-pressed=true]")?.dataset.stage;
  const address = location.origin + location.pathname;
  const visitor = { keys: ownKeys(), withheld: withheldColumns() };
  setProps("sharing", { data: { address, link: location.search, stage, ...visitor, at: Date.now() } });
  if (identity === headingShown) return; // what was typed last time stays
  headingShown = identity;
  setProps("share-title", { value: heading[0] });
  setProps("share-note", { value: heading[1] });
}

const tickedColumns = () =>
  [...document.querySelectorAll("#share-withheld :checked")].map((box) => box.value).sort();

/** Whether the links hold the title, the note and the withheld columns that are in the fields. */
function isCurrent() {
  const typed = JSON.parse(find("[data-typed]")?.dataset.typed ?? "[]");
  const [title, note] = ["#share-title", "#share-note"].map((field) => find(field).value);
  return JSON.stringify(typed) === JSON.stringify([title, note, tickedColumns()]);
}

async function whenCurrent(action) {
  for (let tries = 0; tries < 200 && !isCurrent(); tries++) await pause(20);
  if (isCurrent()) action();
}

function copy(label) {
  const button = find(`#share-links [aria-label="${label}"]`);
  button.parentElement.querySelector("input").select();
  // navigator.clipboard is missing over plain HTTP, as on a classroom network.
  if (!document.execCommand("copy")) return;
  button.focus();
  button.firstChild.data = "Copied";
  setTimeout(() => (button.firstChild.data = "Copy"), 1500);
}

export function watchSharing() {
  document.addEventListener("click", (event) => {
    const [dialog, button] = [find("#share-dialog"), event.target.closest("button, a")];
    if (button?.id === "share") open();
    else if (button?.id === "close-share") dialog.close();
    else if (button?.id === "enlarge-code") dialog.classList.toggle("code-only");
    else if (button?.matches(".copy")) whenCurrent(() => copy(button.ariaLabel));
    else if (button?.matches("#share-links a[download]") && !isCurrent()) {
      event.stopImmediatePropagation();
      event.preventDefault();
      whenCurrent(() => find("#share-links a[download]").click());
    }
  });
  document.addEventListener("change", ({ target }) => {
    if (!target.closest("#share-withheld")) return;
    kept[`withheld-${find("#share-withholding").dataset.upload}`] = JSON.stringify(tickedColumns());
    clearLinks(); // a link that still has the column must not be there to be copied
  });
  document.addEventListener("close", ({ target }) => target.classList.remove("code-only"), true);
}
