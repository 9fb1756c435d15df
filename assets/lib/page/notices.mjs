// Messages and progress, shown over the page (see components/shell.py).

export const setProps = (id, props) => window.dash_clientside.set_props(id, props);
export const element = (type, props) => ({ namespace: "dash_html_components", type, props });
const NO_ANSWER = "The server did not answer. It may be restarting, or the network is down.";

export function showMessage(...children) {
  document.querySelector("dialog[open]")?.close(); // or it would cover the message
  setProps("message", { is_open: true, children });
}

/** Without a fraction, the bar only shows that work goes on. Without a text, it goes. */
export function showProgress(text, fraction) {
  setProps("progress", { hidden: !text });
  setProps("progress-text", { children: text });
  setProps("progress-bar", { value: fraction < 1 ? String(fraction) : null });
}

/** The server's own words for a refusal, or else what its status means. */
export function causeOf(status, body) {
  const byStatus = status === 413 ? "It is larger than the server's proxy allows." : NO_ANSWER;
  return body?.error ?? (status ? `${byStatus} (HTTP ${status})` : NO_ANSWER);
}

/** Fetch, and give the cause of failure too, or null. */
export async function ask(url, options, send = fetch) {
  const response = await send(url, options).catch(() => Response.error());
  const body = response.ok
    ? null
    : await response
        .clone()
        .json()
        .catch(() => null);
  return { response, failure: response.ok ? null : causeOf(response.status, body) };
}

/** Dash has no hook for a failed callback, and would leave the page as it was without a word. */
export function watchCallbacks() {
  const send = window.fetch.bind(window);
  const again = { children: "Try again", id: "reload", className: "btn btn-sm btn-primary" };
  window.fetch = async (url, options) => {
    if (!String(url).includes("_dash-update-component")) return send(url, options);
    const { response, failure } = await ask(url, options, send);
    if (failure) showMessage(failure, element("Button", again));
    return response;
  };
  document.addEventListener("click", ({ target }) => target.id === "reload" && location.reload());
}
