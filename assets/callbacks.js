// What Dash calls in the browser (components/framework/page_callback.py). Dash may ask before the
// modules have run, so this classic script waits for lib/framework/requests.mjs to connect.
{
  const requests = new Promise((connect) => (window.connectRequests = connect));
  const forward =
    (name) =>
    (...given) =>
      void requests.then((functions) => functions[name](...given));
  // Dash reads a failed response as soon as its hook returns, so the hook takes a copy.
  const note = (callback, { error }) =>
    error && forward("noteFailure")(callback, error.bodyUsed === false ? error.clone() : error);
  window.dash_clientside = {
    ...window.dash_clientside,
    page: { start: forward("start"), receive: forward("receive"), note },
  };
}
