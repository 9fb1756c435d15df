// The browser's half of components/framework/page_callback.py.
// A request holds the link and the edits made since. One is under way at a time, and an edit stays
// in the queue until it is answered; so none is lost, and sending one again changes nothing.
import { causeOf, element, hideMessage, setProps, showMessage, showProgress } from "../page/notices.mjs";
import { describeVisitor, ownKeys, rememberUpload } from "../page/visitor.mjs";
import { awaitSettling } from "./settling.mjs";

const POLL_MS = 400;
const RETRY_MS = [500, 1000, 2000, 4000, 8000];
const PASSING_FAILURES = [undefined, 429, 502, 503, 504]; // HTTP statuses; the first is no answer

let queue = []; // { edit, arguments, control, gesture }
let pending = null; // the request under way: { link, edits }
let shown = {}; // the digest of each slot on the page
let [isStarted, isDue, failures, serial] = [false, false, 0, 0];
let [timer, lastGesture, isWaiting] = [null, null, false];
let waiters = [];
let noteWatching;
const watching = new Promise((resolve) => (noteWatching = resolve));

export const isIdle = () => isStarted && !pending && !isDue && !queue.length;
export const whenIdle = () => new Promise((done) => (isIdle() ? done() : waiters.push(done)));

/**
 * Ask the server to apply the edit of this name.
 * `control` is the input that already shows the new value. Edits with one `gesture`, such as a
 * slider's drag, replace each other and are one step for Back.
 */
export function sendEdit(edit, args = {}, { control, gesture } = {}) {
  const last = queue.at(-1);
  if (gesture && last?.gesture === gesture && !pending?.edits.includes(last)) queue.pop();
  queue.push({ edit, arguments: args, control, gesture });
  refresh();
}

/** Have the page drawn again, since the link or the visitor has changed. */
export function refresh() {
  isDue = true;
  awaitSettling(isIdle);
  if (!isStarted || pending) return;
  clearTimeout(timer);
  [pending, isDue] = [{ link: location.search, edits: [...queue] }, false];
  document.getElementById("busy").classList.add("working");
  const edits = pending.edits.map((call) => ({ edit: call.edit, arguments: call.arguments }));
  const data = { link: pending.link, edits, shown, visitor: describeVisitor(), keys: ownKeys() };
  // Dash ignores a request that equals the last, hence the serial number.
  setProps("page-request", { data: { ...data, serial: ++serial } });
}

export function receive({ waiting, ...answer }) {
  const request = finish();
  showWaiting(waiting);
  if (!waiting) return apply(answer, request);
  isDue = true; // the work is in the server's queue, so the same request goes again
  timer = setTimeout(refresh, POLL_MS);
}

function showWaiting(waiting) {
  if (!waiting && !isWaiting) return;
  isWaiting = Boolean(waiting);
  showProgress(waiting?.text, waiting?.done ?? 1);
  setProps("cancel", { hidden: !(waiting && queue.length) });
}

/** Give up the edits that have not been made yet. */
function cancel() {
  if (pending) pending.isOutdated = true;
  dequeue(queue, { wereMade: false });
  refresh();
}

function apply({ link, message, upload, changes, shown: digests, isUnfinished }, request) {
  for (const [slot, content] of Object.entries(changes)) {
    const [id, property] = slot.split(".");
    setProps(id, { [property]: content });
  }
  shown = digests;
  if (message) showMessage(message);
  else if (request.edits.length || failures) hideMessage();
  failures = 0;
  if (!request.isOutdated) {
    if (link !== request.link) recordInHistory(link, request.edits);
    rememberUpload(upload, request.link, link);
  }
  dequeue(request.edits, { wereMade: !message && link !== request.link });
  if (isDue) return refresh();
  if (isUnfinished) timer = setTimeout(refresh, POLL_MS);
  for (const done of waiters.splice(0)) done();
}

/** `error` is the Response of any callback that failed, or an Error if there was none. */
export async function noteFailure(callback, error) {
  const isOurs = callback.output === "page-answer.data";
  const cause = await causeOf(error);
  if (!isOurs) return showMessage(cause);
  const { edits } = finish();
  showWaiting(null);
  const isPassing = PASSING_FAILURES.includes(error.status);
  if (!isPassing && edits.length) {
    dequeue(edits, { wereMade: false });
    showMessage(cause);
    return refresh();
  }
  isDue = true;
  if (isPassing && failures < RETRY_MS.length) timer = setTimeout(refresh, RETRY_MS[failures]);
  failures++;
  const waiting = queue.length ? " Your change will be made as soon as it can be." : "";
  const again = { children: "Try again", id: "try-again", className: "btn btn-sm btn-primary" };
  showMessage(cause + waiting, element("Button", again));
}

function finish() {
  const request = pending;
  pending = null;
  document.getElementById("busy").classList.remove("working");
  return request;
}

/** If the edits were not made, their controls show values that the state does not have. */
function dequeue(edits, { wereMade }) {
  queue = queue.filter((call) => !edits.includes(call));
  for (const { control } of wereMade ? [] : edits) {
    let part = control;
    while (part && !(`${part.id}.children` in shown)) part = part.parentElement;
    if (!part?.isConnected) continue;
    delete shown[`${part.id}.children`]; // so the server sends that part again
    isDue = true;
  }
}

function recordInHistory(link, edits) {
  const isSameGesture = lastGesture && edits.every(({ gesture }) => gesture === lastGesture);
  history[isSameGesture ? "replaceState" : "pushState"](null, "", link);
  lastGesture = edits.at(-1)?.gesture;
}

/** Dash has drawn its empty layout. */
export async function start() {
  await watching; // main.mjs may run later than Dash
  // In debug mode Dash starts again when a file changes, and would keep the old styles and modules.
  if (isStarted) return location.reload();
  isStarted = true;
  refresh();
}

export function watchRequests() {
  // Edits that were made to the page just left must not be made to this one.
  addEventListener("popstate", cancel);
  addEventListener("online", () => failures && refresh());
  document.addEventListener("click", ({ target }) => {
    if (target.id === "try-again") refresh();
    if (target.id === "cancel") cancel();
  });
  noteWatching();
}
