// Sends forms so that nothing typed is lost to an ended session, a cut network or leaving the page.
// A form with `data-in-place` is sent by its own script.

import { dropDrafts, unsentDrafts } from "./drafts.js";
import { endSession, Refusal, renewSession } from "./session.js";
import { owner } from "./storage.js";

const BUSY_MILLISECONDS = 2000;
const TYPED_KINDS = ["textarea", "text", "number", "datetime-local"];
const touched = new WeakSet();
// The form whose submit event is ours.
let cleared = null;

export function failureNotice(error) {
  if (!(error instanceof Refusal)) console.warn(error);
  const textContent = error instanceof Refusal ? error.message : document.body.dataset.offline;
  return Object.assign(document.createElement("p"), { className: "notice bad", role: "alert", textContent });
}

// Runs `send` unless the form is being sent, and shows why it failed. `send` gives true if it sent.
export async function attempt(form, send) {
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  document.getElementById("not-sent")?.remove();
  let isSent = false;
  try {
    isSent = await send();
  } catch (error) {
    const notice = Object.assign(failureNotice(error), { id: "not-sent" });
    const place = form.querySelector("[data-refusals]");
    if (place) place.before(notice);
    else if (form.matches(".stack")) form.append(notice);
    else document.getElementById("main").prepend(notice);
    notice.scrollIntoView({ block: "nearest" });
  }
  // The page stays if the answer is a download, or if the reader stops it.
  if (isSent) setTimeout(() => (form.ariaBusy = null), BUSY_MILLISECONDS);
  else form.ariaBusy = null;
}

async function logOut(form) {
  const unsent = unsentDrafts();
  if (unsent.length && !confirm([document.body.dataset.unsent, ...unsent].join("\n"))) return false;
  await endSession(form);
  dropDrafts();
  location.assign("/login");
  return true;
}

async function sendWithSession(form, submitter) {
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return false;
  await renewSession();
  cleared = form;
  try {
    form.requestSubmit(submitter);
  } finally {
    cleared = null;
  }
  return true;
}

const isPlainPost = (form) => form.getAttribute("method") === "post" && !("inPlace" in form.dataset);

function holdBack(event) {
  const { target: form, submitter } = event;
  if (form === cleared || !isPlainPost(form)) return;
  event.preventDefault();
  event.stopPropagation();
  attempt(form, () => (form.getAttribute("action") === "/logout" ? logOut(form) : sendWithSession(form, submitter)));
}

function hasUnsavedText(form) {
  // A refused form came back with the typed values as its defaults.
  const isRefused = form.querySelector("[role=alert]");
  return [...form.elements]
    .filter((field) => TYPED_KINDS.includes(field.type) && field.value && !field.hidden)
    .some((field) => isRefused || (touched.has(field) && field.value !== field.defaultValue));
}

// Before the form's own listeners, which hear of it only when it really goes.
document.addEventListener("submit", holdBack, { capture: true });
document.addEventListener("input", ({ target }) => touched.add(target), { capture: true });
addEventListener("beforeunload", (event) => {
  const left = [...document.forms].filter((form) => isPlainPost(form) && form.ariaBusy !== "true");
  if (owner && left.some(hasUnsavedText)) event.preventDefault();
});
