// Marks rows on a live scoreboard, slides them to their new places, and sends the reveal's steps.

import { attempt } from "./forms.js";
import { askNow } from "./live.js";
import { request } from "./session.js";

const SLIDE_MILLISECONDS = 1200;
const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
// By user: the index of their row before the last update.
let places = new Map();

export const board = () => document.getElementById("scoreboard");
export const frame = () => document.getElementById("scoreboard-frame");
export const rows = () => [...board().querySelectorAll("tbody tr")];
const rowOf = (user) => user && rows().find((row) => row.dataset.user === user);

export function scrollTo(top) {
  frame().scrollTo({ top, behavior: isCalm ? "instant" : "smooth" });
}

// Brings the row whose turn it is into view.
export function followReveal() {
  const row = rowOf(board().dataset.nextUser);
  if (row) scrollTo(row.offsetTop - frame().clientHeight * 0.7);
}

function mark(name) {
  const { [`${name}User`]: user, [`${name}Label`]: label } = board().dataset;
  const row = rowOf(user);
  if (!row) return;
  row.classList.add(name);
  row.cells[board().querySelector(`[data-label="${label}"]`).cellIndex].classList.add(name);
}

function show() {
  const all = rows();
  rowOf(board().querySelector("[data-own]")?.dataset.own)?.classList.add("own");
  ["last", "next"].forEach(mark);
  const { offsetHeight } = all[0];
  all.forEach((row, index) => {
    const climbed = (places.get(row.dataset.user) ?? index) - index;
    if (climbed <= 0 || isCalm) return;
    const slide = { transform: [`translateY(${climbed * offsetHeight}px)`, "none"], position: ["relative", "relative"], zIndex: [2, 2] };
    row.animate(slide, { duration: SLIDE_MILLISECONDS, easing: "ease-in-out" });
  });
  places = new Map(all.map((row, index) => [row.dataset.user, index]));
}

async function sendStep(form, button) {
  if (button.dataset.confirm && !confirm(button.dataset.confirm)) return;
  await request(form.action, new FormData(form, button));
  document.addEventListener("updated", followReveal, { once: true });
  askNow();
}

show();
document.addEventListener("updated", show);
document.getElementById("reveal")?.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(event.target, () => sendStep(event.target, event.submitter));
});
