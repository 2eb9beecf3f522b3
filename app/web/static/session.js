// Requests from a page that may have outlived its session. Its owner logs in again in a dialog,
// so that the page keeps all that was typed and chosen.

import { owner, remember } from "./storage.js";

// Tells the other tabs who was last seen to be logged in.
const LAST_USER = "gridjudge-user";

// Its message is for the reader.
export class Refusal extends Error {}

const unreachable = () => new Refusal(document.body.dataset.offline);
// While the dialog is open: the promise of a login, and the dialog.
let login = null;
let dialog = null;

function fetchPart(address, body) {
  const url = new URL(address, location);
  url.searchParams.set("part", "true");
  const headers = { "Accept-Language": document.documentElement.lang };
  return fetch(url, { method: body ? "POST" : "GET", body, headers, redirect: "manual" }).catch(() => {
    throw unreachable();
  });
}

async function accepted(response) {
  if (response.headers.get("Content-Type") === "application/problem+json") {
    throw new Refusal((await response.json()).detail);
  }
  if (response.ok || response.status === 422 || response.type === "opaqueredirect") return response;
  throw unreachable();
}

// Gives {user, csrf_token}.
const currentSession = async () => (await accepted(await fetchPart("/session"))).json();

function withToken(form, { csrf_token }) {
  const body = new FormData(form);
  body.set("csrf_token", csrf_token);
  return body;
}

async function sendLogin(event) {
  event.preventDefault();
  const form = event.target;
  try {
    await accepted(await fetchPart("/login", withToken(form, await currentSession())));
    remember(LAST_USER, owner);
    dialog?.close("done");
  } catch (error) {
    Object.assign(form.querySelector("[role=alert]"), { textContent: error.message, hidden: false });
    form.elements.password.select();
  }
}

async function showLoginDialog() {
  const response = await accepted(await fetchPart(`/login?username=${encodeURIComponent(owner)}`));
  document.body.insertAdjacentHTML("beforeend", await response.text());
  dialog = document.body.lastElementChild;
  dialog.addEventListener("submit", sendLogin);
  dialog.querySelector("[data-cancel]").addEventListener("click", () => dialog.close());
  const { cancelled } = dialog.dataset;
  do {
    dialog.showModal();
    await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  } while (!dialog.returnValue && document.body.classList.contains("locked"));
  const isDone = dialog.returnValue === "done";
  dialog.remove();
  dialog = null;
  if (!isDone) throw new Refusal(cancelled);
  document.body.classList.remove("locked");
}

const logInAgain = () => (login ??= showLoginDialog().finally(() => (login = null)));

// Ends when the page's forms can be sent in their owner's name. Gives their token.
export async function renewSession() {
  let session = await currentSession();
  while (owner && session.user !== owner) {
    await logInAgain();
    session = await currentSession();
  }
  for (const field of document.querySelectorAll("[name=csrf_token]")) field.value = session.csrf_token;
  return session.csrf_token;
}

// Posts `body`, a FormData, if there is one. Throws a Refusal. A deadline may be near, so the
// session is looked at only after the judge has refused.
export async function request(address, body) {
  let response = await fetchPart(address, body);
  if ([401, 403].includes(response.status)) {
    const token = await renewSession();
    body?.set("csrf_token", token);
    response = await fetchPart(address, body);
  }
  return accepted(response);
}

// Leaves alone the session of anybody who has logged in since.
export async function endSession(form) {
  const session = await currentSession();
  if (session.user === owner) await accepted(await fetchPart("/logout", withToken(form, session)));
}

// The next person at a shared computer must not see a tab that was left open.
addEventListener("storage", async ({ key }) => {
  if (key !== LAST_USER || !owner) return;
  const session = await currentSession().catch(() => null);
  if (!session) return;
  if (document.body.classList.toggle("locked", session.user !== owner)) logInAgain().catch(console.warn);
  else dialog?.close("done");
});

// A sign-on or an LMS logs the owner in again in another tab, which then says so.
async function noticeLogin() {
  if (!dialog) return;
  const session = await currentSession().catch(() => null);
  if (session?.user === owner) dialog?.close("done");
}

const logins = new BroadcastChannel(LAST_USER);
logins.addEventListener("message", noticeLogin);
addEventListener("focus", noticeLogin);
if (owner) logins.postMessage(owner);

remember(LAST_USER, owner);
