// Saving things: exports from the server, and figures from the browser.
import { ask, setProps, showMessage, showProgress } from "./notices.mjs";

const POLL_MS = 400;
let cancelling = new AbortController();

/** Ask for a file until the server has made it, and report how far it has got. */
async function whenPrepared(href, signal, onProgress) {
  const answer = await ask(href, { signal, headers: { Prefer: "respond-async" } });
  if (answer.response.status !== 202) return answer;
  const progress = await answer.response.json().catch(() => null);
  if (progress) onProgress(progress);
  await new Promise((resume) => setTimeout(resume, POLL_MS));
  return whenPrepared(href, signal, onProgress);
}

/** A plain link would show no progress while an export is made, and no cause if it is refused. */
async function download({ href, download: name }) {
  const { signal } = cancelling;
  const show = ({ text, done }) => {
    clearTimeout(slow);
    showProgress(`Preparing ${name}${text ? `: ${text}` : "…"}`, done ?? 1);
    setProps("cancel", { hidden: false });
  };
  const slow = setTimeout(show, 400, {});
  const { response, failure } = await whenPrepared(href, signal, show);
  const file = failure ? null : await response.blob().catch(() => null);
  clearTimeout(slow);
  showProgress(null);
  setProps("cancel", { hidden: true });
  if (signal.aborted) return;
  if (!file) return showMessage(failure ?? `${name} was cut off on its way. Try again.`);
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(file);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function watchDownloads() {
  document.addEventListener("click", (event) => {
    if (event.target.id === "cancel") {
      cancelling.abort();
      cancelling = new AbortController();
    }
    const link = event.target.closest("a[href^='export/']");
    if (!link) return;
    event.preventDefault();
    download(link);
  });
}

/** The camera beside a plot opens the dialog #save-figure, which saves the plot at any size. */
export function watchFigureSaving() {
  const dialog = document.getElementById("save-figure");
  const fields = dialog.querySelector("form").elements;
  let plot = null;

  const open = (event) => {
    const camera = event.target.closest(".modebar-btn[data-title^=Download]");
    if (!camera) return;
    event.stopPropagation();
    plot = camera.closest(".js-plotly-plot");
    dialog.querySelector("[value=svg]").disabled = plot.data.some(
      ({ type }) => type === "scatter3d",
    );
    dialog.returnValue = "";
    dialog.showModal();
  };
  document.addEventListener("click", open, { capture: true }); // before plotly's own download

  dialog.addEventListener("close", async () => {
    const format = dialog.returnValue;
    if (format !== "png" && format !== "svg") return;
    const [width, height] = [fields.width.valueAsNumber, fields.height.valueAsNumber];
    const scale = format === "png" ? fields.dpi.valueAsNumber / 96 : 1;
    const filename = `eigenlens-${plot.closest(".dash-graph").id.replace("view-", "") || "figure"}`;
    const { standalone } = await import("../plots/standalone.mjs");
    window.Plotly.downloadImage(standalone(plot), { format, width, height, scale, filename }).catch(
      () => showMessage("The figure could not be saved. Try a smaller size."),
    );
  });
}
