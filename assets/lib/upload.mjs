// Stream a chosen, dropped or pasted table to POST /api/datasets, and open it.
import { sendEdit } from "./edits.mjs";

const setProps = (id, props) => window.dash_clientside.set_props(id, props);
const input = document.getElementById("file");
let current = null;

function showProgress(text, fraction) {
  setProps("progress", { hidden: false });
  setProps("progress-text", { children: text });
  setProps("progress-bar", { value: 100 * fraction, striped: fraction === 1, animated: true });
}

/** The analysis on screen stays; with an id, the user may go and correct the reading. */
function showFailure(name, cause, id) {
  const html = (type, props) => ({ namespace: "dash_html_components", type, props });
  const children = [html("Strong", { children: `${name}: ` }), cause];
  if (id) {
    children.push(
      html("Button", {
        children: "See and correct how it is read",
        className: "btn btn-sm btn-primary",
        "data-edit": "open_upload",
        "data-arguments": JSON.stringify({ value: id, tab: "data" }),
      }),
    );
  }
  setProps("message", { is_open: true, children });
}

/** With `edit`, the file is not opened but handed to that edit, which has its own demands. */
function upload(file, edit) {
  current?.abort();
  setProps("message", { is_open: false });
  const limit = Number(input.dataset.maxBytes);
  if (file.size > limit) {
    return showFailure(file.name, `The file is over the limit of ${limit / 1e6} MB.`);
  }
  // Unlike fetch, XMLHttpRequest reports the progress of sending.
  const request = (current = new XMLHttpRequest());
  request.open("POST", `/api/datasets?name=${encodeURIComponent(file.name.toWellFormed())}`);
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) =>
    showProgress(`${loaded < total ? "Uploading" : "Reading"} ${file.name}…`, loaded / total);
  request.onloadend = () => setProps("progress", { hidden: true });
  request.onerror = () =>
    showFailure(file.name, "It could not be sent. Is it a file, and is the server running?");
  request.onload = () => {
    const { id, error } = request.response ?? {};
    if (edit && id) sendEdit(edit, { value: id });
    else if (request.status === 200) sendEdit("open_upload", { value: id, tab: "steps" });
    else showFailure(file.name, error ?? `The server answered ${request.status}.`, id);
  };
  showProgress(`Uploading ${file.name}…`, 0);
  request.send(file);
}

function watchDrops() {
  let depth = 0; // entering a child fires before leaving its parent
  const track = (change) => (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    depth = event.type === "drop" ? 0 : Math.max(0, depth + change);
    document.body.classList.toggle("dropping", depth > 0);
    if (event.type === "drop" && event.dataTransfer.files.length) {
      upload(event.dataTransfer.files[0]);
    }
  };
  const changes = { dragenter: 1, dragleave: -1, dragover: 0, drop: 0 };
  for (const [type, change] of Object.entries(changes)) {
    document.addEventListener(type, track(change));
  }
}

export function watchUploads() {
  let edit = null;
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("#upload, [data-upload-to]");
    if (!button) return;
    edit = button.dataset.uploadTo;
    input.click();
  });
  input.addEventListener("cancel", () => (edit = null));
  input.addEventListener("change", () => {
    if (input.files.length) upload(input.files[0], edit);
    edit = null;
    input.value = ""; // or choosing the same file again would be no change
  });
  document.addEventListener("paste", ({ target, clipboardData }) => {
    if (target.matches?.("input:not([type=checkbox]), textarea")) return;
    // Spreadsheets also offer a picture of the cells, so the text comes first.
    const text = clipboardData.getData("text/plain");
    if (/[\r\n]/.test(text.trim())) upload(new File([text], "Pasted table"));
    else if (clipboardData.files.length) upload(clipboardData.files[0]);
  });
  watchDrops();
}
