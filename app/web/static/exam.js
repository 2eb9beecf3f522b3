// Keeps a student's page true to their exam: its clock, extra time, and a lock-down that begins
// while the page is open.

import { tick } from "./countdown.js";
import { lock, remember } from "./storage.js";

const ASK_MILLISECONDS = 30000;
const AFTER_END_MILLISECONDS = 500;
// Tells the other tabs that a lock-down has begun.
const LAST_LOCK = "gridjudge-lock";
const bar = document.getElementById("exam-bar");
const isTimed = () => bar.querySelector("[role=timer]");

async function ask() {
  const response = await fetch("/exam-clock?part=true", { redirect: "manual" }).catch(() => null);
  if (!response?.ok) return;
  const newer = new DOMParser().parseFromString(await response.text(), "text/html").getElementById(bar.id);
  if (newer.dataset.lock && newer.dataset.lock !== lock) {
    // A browser may ask before it leaves a page with typed text.
    document.getElementById("main").replaceChildren();
    return location.assign(newer.querySelector("a").getAttribute("href"));
  }
  if (isTimed() && !newer.children.length) {
    bar.replaceChildren(Object.assign(document.createElement("p"), { className: "exam-bar over", role: "alert", textContent: bar.dataset.over }));
  } else if (newer.children.length) bar.replaceChildren(...newer.children);
  tick();
}

if (bar) {
  remember(LAST_LOCK, lock);
  addEventListener("storage", ({ key }) => key === LAST_LOCK && ask());
  // The exam may have begun on another computer, or while this page lay in the browser's history.
  document.addEventListener("visibilitychange", () => document.hidden || ask());
  addEventListener("pageshow", ({ persisted }) => persisted && ask());
  bar.addEventListener("timeup", () => setTimeout(ask, AFTER_END_MILLISECONDS));
  setInterval(() => bar.children.length && !document.hidden && ask(), ASK_MILLISECONDS);
}
// A page that waits for its assignment to open.
document.querySelector("[data-then-open]")?.addEventListener("timeup", () => setTimeout(() => location.reload(), AFTER_END_MILLISECONDS));
