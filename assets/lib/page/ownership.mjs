// The keys to this browser's uploads (components/panels/frame/own_uploads.py). No server has such a list.
import { refresh } from "../framework/requests.mjs";
import { ask, element, showMessage } from "./notices.mjs";
import { kept, leftAt } from "./visitor.mjs";

export const KEY_HEADER = "Eigenlens-Key";

export function keepKey(upload, key) {
  kept[`upload-${upload}`] = key;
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
  // `eigenlens FILE` hands over the key in the fragment, which no request carries.
  const handed = new URLSearchParams(location.hash.slice(1)).get("key");
  const upload = new URLSearchParams(location.search).get("data");
  if (handed && upload) {
    if (!kept[`upload-${upload}`]) keepKey(upload, handed);
    history.replaceState(null, "", location.search);
  }
  addEventListener("storage", ({ key }) => key?.startsWith("upload-") && refresh());
  document.addEventListener("click", ({ target }) => {
    if (target.dataset?.delete) remove(target.dataset);
    if (target.dataset?.reopen) target.href = leftAt(target.dataset.reopen) ?? target.href;
  });
}
