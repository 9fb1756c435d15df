// A plain link would show no progress while an export is made, and no cause if it is refused.
import { ask, showMessage, showProgress } from "./notices.mjs";

async function download({ href, download: name }) {
  const slow = setTimeout(() => showProgress(`Preparing ${name}…`), 400);
  const { response, failure } = await ask(href);
  const file = failure ? null : await response.blob().catch(() => null);
  clearTimeout(slow);
  showProgress(null);
  if (!file) return showMessage(failure ?? `${name} was cut off on its way. Try again.`);
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(file);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function watchDownloads() {
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='export/']");
    if (!link) return;
    event.preventDefault();
    download(link);
  });
}
