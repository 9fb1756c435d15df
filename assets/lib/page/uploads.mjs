// Stream a chosen, dropped or pasted table to POST api/datasets, and open it.
import { sendEdit } from "../framework/edits.mjs";
import { refresh } from "../framework/requests.mjs";
import { ask, element, explain, hideMessage, showMessage, showProgress } from "./notices.mjs";
import { claim, keepKey, KEY_HEADER } from "./ownership.mjs";

const SENT_UNASKED = 500_000;
const input = document.getElementById("file");
let current = null;

/** The analysis on screen stays; with an id, the user may go and correct the reading. */
function showFailure(name, cause, id) {
  const correct = element("Button", {
    children: "See and correct how it is read",
    className: "btn btn-sm btn-primary",
    "data-edit": "open_upload",
    "data-arguments": JSON.stringify({ value: id, tab: "data" }),
  });
  showMessage(element("Strong", { children: `${name}: ` }), cause, id ? correct : null);
}

/** Once a file is sent, the server tells how much of it has been read. */
function followReading(request, name, token) {
  const timer = setInterval(async () => {
    const { response, failure } = await ask(`api/progress/${token}`);
    const { done } = failure ? {} : await response.json();
    if (request.readyState === request.DONE || current !== request) return clearInterval(timer);
    showProgress(`${done > 0.98 ? "Fitting" : "Reading"} ${name}…`, done > 0.98 ? 1 : done || 1);
  }, 500);
}

/** Open the first file. With `edit`, it is handed to that edit instead, which has its own demands. */
async function upload([file, ...others], edit) {
  current?.abort();
  // Unlike fetch, XMLHttpRequest reports the progress of sending.
  const request = (current = new XMLHttpRequest());
  hideMessage();
  if (file.size > SENT_UNASKED) {
    const { failure } = await ask(`api/admission?bytes=${file.size}`);
    if (current !== request) return;
    if (failure) return showFailure(file.name, failure);
  }
  const random = crypto.getRandomValues(new Uint8Array(16));
  const progress = Array.from(random, (byte) => byte.toString(16).padStart(2, "0")).join("");
  request.open("POST", `api/datasets?${new URLSearchParams({ name: file.name, progress })}`);
  request.setRequestHeader("Eigenlens-Page", "1"); // which no other site's page can set
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) =>
    showProgress(`${loaded < total ? "Uploading" : "Reading"} ${file.name}…`, loaded / total);
  request.upload.onload = () => followReading(request, file.name, progress);
  request.onloadend = () => showProgress(null);
  request.onerror = () =>
    showFailure(
      file.name,
      "The upload broke off. The server or the network failed, or this is not a file. Try again.",
    );
  request.onload = () => {
    const { status, response } = request;
    const id = response?.id;
    if (id) keepKey(id, request.getResponseHeader(KEY_HEADER));
    if (id && (edit || status === 200)) {
      sendEdit(edit || "open_upload", { value: id, files: 1 + others.length });
    } else {
      showFailure(file.name, explain(status, response), id);
      if (id) refresh(); // to list it among this browser's uploads
    }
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
      upload(event.dataTransfer.files);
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
    if (input.files.length) upload(input.files, edit);
    edit = null;
    input.value = ""; // or choosing the same file again would be no change
  });
  document.addEventListener("paste", ({ target, clipboardData }) => {
    if (target.matches?.("input:not([type=checkbox]), textarea")) return;
    // Spreadsheets also offer a picture of the cells, so the text comes first.
    const text = clipboardData.getData("text/plain");
    if (/[\r\n]/.test(text.trim())) upload([new File([text], "Pasted table")]);
    else if (clipboardData.files.length) upload(clipboardData.files);
    else if (claim(text.trim().split("#")[1])) refresh();
  });
  watchDrops();
}
