// The keys to this browser's uploads (components/panels/frame/own_uploads.py). No server has such a list.
import { ask, element, showMessage } from "./notices.mjs";

export const KEY_HEADER = "Eigenlens-Key";
const report = () =>
  window.dash_clientside?.set_props?.("own-uploads", { data: window.ownUploads() });

export function keepKey(upload, key) {
  window.kept[`upload-${upload}`] = key;
  report();
}

async function remove({ delete: upload, name }) {
  if (!confirm(`Delete ${name}? Every link to it will stop working.`)) return;
  const headers = { [KEY_HEADER]: window.kept[`upload-${upload}`] };
  const { response, failure } = await ask(`api/datasets/${upload}`, { method: "DELETE", headers });
  if (failure && response.status !== 404) {
    return showMessage(element("Strong", { children: `${name}: ` }), failure);
  }
  delete window.kept[`upload-${upload}`];
  delete window.kept[`left-${upload}`];
  if (document.querySelector("#dataset select").value === upload) location.search = "?tab=data";
  else report();
}

export function watchOwnership() {
  // `eigenlens FILE` hands over the key in the fragment, which no request carries.
  const handed = new URLSearchParams(location.hash.slice(1)).get("key");
  const upload = new URLSearchParams(location.search).get("data");
  if (handed && upload) {
    if (!window.kept[`upload-${upload}`]) keepKey(upload, handed);
    history.replaceState(null, "", location.search);
  }
  addEventListener("storage", ({ key }) => key?.startsWith("left-") || report());
  document.addEventListener("click", ({ target }) => {
    if (target.dataset?.delete) remove(target.dataset);
    if (target.dataset?.reopen) target.href = window.leftAt(target.dataset.reopen) ?? target.href;
  });
}
