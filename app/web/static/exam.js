// Keeps the bar at the top of a page up to date: an exam's clock, a lock-down that begins while
// the page is open, and the news.
//
// Every few seconds it asks whether anything has changed, which costs the judge little and holds
// no connection. Only then, and once a minute, does it ask for the bar.

import { tick } from "./countdown.js";
import { mergeItems } from "./live.js";
import { showNews } from "./news.js";
import { lock, remember } from "./storage.js";

const CHECK_MILLISECONDS = 4000;
const ASK_MILLISECONDS = 60000;
const PATIENCE_MILLISECONDS = 20000;
const AFTER_END_MILLISECONDS = 500;
// Tells the other tabs that a lock-down has begun.
const LAST_LOCK = "gridjudge-lock";
const watch = document.getElementById("top-bar")?.dataset.watch;
const bar = document.getElementById("exam-bar");
const isTimed = () => bar.querySelector("[role=timer]");
const isWatching = () => watch || bar?.children.length;
// What the last answer gave for checking on it: `topics` and `stamp`.
let known = null;
let askedAt = -Infinity;
let asks = 0;

function get(address) {
  return fetch(address, { redirect: "manual", signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) }).catch(() => null);
}

async function ask({ isUnattended = false } = {}) {
  const number = ++asks;
  const response = await get(`/exam-clock?part=true&${watch}`);
  const text = response?.ok && (await response.text().catch(() => null));
  // An answer that was overtaken would put older news back.
  if (number !== asks) return;
  // After a refusal, such as for an ended session, there is no hurry. A failure is tried again.
  if (response?.status < 500) [known, askedAt] = [null, Date.now()];
  if (!text) return;
  const newer = new DOMParser().parseFromString(text, "text/html");
  known = { ...newer.getElementById("news").dataset };
  showNews(newer.getElementById("news"));
  for (const part of document.querySelectorAll("[data-follows-news]")) {
    if (newer.getElementById(part.id)) mergeItems(part, newer.getElementById(part.id));
  }
  if (bar) showClock(newer.getElementById(bar.id), isUnattended);
}

function showClock(newer, isUnattended) {
  if (newer.dataset.lock && newer.dataset.lock !== lock) {
    // A browser may ask before it leaves a page with typed text.
    document.getElementById("main").replaceChildren();
    // Opening the exam would take its one session, from a computer that nobody sits at.
    if (!isUnattended) return location.assign(newer.querySelector("a").getAttribute("href"));
  }
  if (isTimed() && !newer.children.length) {
    bar.replaceChildren(Object.assign(document.createElement("p"), { className: "exam-bar over", role: "alert", textContent: bar.dataset.over }));
  } else if (newer.children.length) bar.replaceChildren(...newer.children);
  tick();
}

async function hasChanged() {
  const response = known && (await get(`/exam-clock/changed?part=true&${new URLSearchParams(known)}`));
  return response?.ok && response.json().catch(() => false);
}

async function keepWatching() {
  try {
    if (document.hidden || !isWatching()) return;
    if (Date.now() - askedAt > ASK_MILLISECONDS || (await hasChanged())) await ask({ isUnattended: true });
  } finally {
    setTimeout(keepWatching, CHECK_MILLISECONDS);
  }
}

if (bar) {
  remember(LAST_LOCK, lock);
  addEventListener("storage", ({ key }) => key === LAST_LOCK && ask());
  bar.addEventListener("timeup", () => setTimeout(ask, AFTER_END_MILLISECONDS, { isUnattended: true }));
}
if (bar || watch) {
  // The exam may have begun on another computer, or while this page lay in the browser's history.
  document.addEventListener("visibilitychange", () => document.hidden || ask());
  addEventListener("pageshow", ({ persisted }) => persisted && ask());
  keepWatching();
}
// A page that waits for its assignment to open.
document.querySelector("[data-then-open]")?.addEventListener("timeup", () => setTimeout(() => location.reload(), AFTER_END_MILLISECONDS));
