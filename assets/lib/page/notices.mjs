// Messages and progress, shown over the page (see components/shell.py).

export const setProps = (id, props) => window.dash_clientside.set_props(id, props);
export const element = (type, props) => ({ namespace: "dash_html_components", type, props });
const NO_ANSWER = "The server did not answer. It may be restarting, or the network is down.";

export function showMessage(...children) {
  document.querySelector("dialog[open]")?.close(); // or it would cover the message
  setProps("message", { is_open: true, children });
}

export const hideMessage = () => setProps("message", { is_open: false });

/** Without a fraction, the bar only shows that work goes on. Without a text, it goes. */
export function showProgress(text, fraction) {
  setProps("progress", { hidden: !text });
  setProps("progress-text", { children: text });
  setProps("progress-bar", { value: fraction < 1 ? String(fraction) : null });
}

/** Why a request failed: the server's own words, or else what the HTTP status means. */
export function explain(status, body) {
  const causes = { 413: "It is larger than the server's proxy allows.", 500: "The server failed." };
  const byStatus = causes[status] ?? NO_ANSWER;
  return body?.error ?? (status ? `${byStatus} (HTTP ${status})` : NO_ANSWER);
}

/** The same, for a Response; anything else stands for no answer. */
export async function causeOf(response) {
  const readBody = async () => response.clone().json();
  return explain(response.status, await readBody().catch(() => null));
}

/** Fetch, and also give the cause of failure, or null. */
export async function ask(url, options) {
  const response = await fetch(url, options).catch(() => Response.error());
  return { response, failure: response.ok ? null : await causeOf(response) };
}

// Show a term's meaning (components/glossary.py) on hover, tap and focus.

const GAP = 8;

export function watchTerms() {
  const tip = Object.assign(document.createElement("div"), { id: "meaning", hidden: true });
  tip.role = "tooltip";
  document.body.append(tip);

  const show = ({ target }) => {
    const term = target.closest?.(".term");
    tip.hidden = !term;
    if (!term) return;
    tip.textContent = term.dataset.meaning;
    const { left, top, bottom } = term.getBoundingClientRect();
    const above = top - tip.offsetHeight - GAP;
    tip.style.left = `${Math.max(GAP, Math.min(left, innerWidth - tip.offsetWidth - GAP))}px`;
    tip.style.top = `${above > 0 ? above : bottom + GAP}px`;
  };
  for (const type of ["pointerover", "focusin", "click"]) document.addEventListener(type, show);
  document.addEventListener("keydown", () => (tip.hidden = true), { capture: true });
  // The focus may itself scroll a term into sight, and its meaning must then follow it.
  const follow = () => show({ target: document.querySelector(".term:focus-visible") ?? document });
  document.addEventListener("scroll", follow, { capture: true });
}
