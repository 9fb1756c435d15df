// The keys to this browser's uploads (components/panels/frame/own_uploads.py).
import { refresh } from "../framework/requests.mjs";
import { ask, element, showMessage } from "./notices.mjs";
import { kept, leftAt } from "./visitor.mjs";

export const KEY_HEADER = "Eigenlens-Key";
const OWNED = /^([0-9a-f]{32})\.([0-9a-f]{32})$/; // an upload's id, and its key

export function keepKey(upload, key) {
  kept[`upload-${upload}`] = key;
}

/** Keep the keys in a link's fragment, which no request carries. Return whether it had any. */
export function claim(fragment) {
  const pairs = new URLSearchParams(fragment).getAll("own").map((pair) => OWNED.exec(pair));
  for (const [, upload, key] of pairs.filter(Boolean)) {
    if (!kept[`upload-${upload}`]) keepKey(upload, key);
  }
  return pairs.some(Boolean);
}

function handOver(upload) {
  const link = `${location.origin}${location.pathname}?data=${upload}`;
  prompt(
    "Keep this link to yourself: it can delete the upload, and open all of a workbook's sheets.",
    `${link}#own=${upload}.${kept[`upload-${upload}`]}`,
  );
}

async function remove({ delete: upload, name }) {
  if (!confirm(`Delete ${name}? Every link to it will stop working.`)) return;
  const headers = { [KEY_HEADER]: kept[`upload-${upload}`] };
  const { response, failure } = await ask(`api/datasets/${upload}`, { method: "DELETE", headers });
  if (failure && response.status !== 404) {
    return showMessage(element("Strong", { children: `${name}: ` }), failure);
  }
  delete kept[`upload-${upload}`];
  delete kept[`left-${upload}`];
  if (document.querySelector("#dataset select").value === upload) location.search = "?tab=data";
  else refresh();
}

export function watchOwnership() {
  const claimFromAddress = () => {
    if (!claim(location.hash.slice(1))) return;
    history.replaceState(null, "", location.pathname + location.search);
    refresh();
  };
  claimFromAddress();
  addEventListener("hashchange", claimFromAddress);
  addEventListener("storage", ({ key }) => key?.startsWith("upload-") && refresh());
  document.addEventListener("click", ({ target }) => {
    if (target.dataset?.delete) remove(target.dataset);
    if (target.dataset?.handOver) handOver(target.dataset.handOver);
    if (target.dataset?.reopen) target.href = leftAt(target.dataset.reopen) ?? target.href;
  });
}
