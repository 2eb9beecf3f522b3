// Turns a projected scoreboard's pages by itself, and follows the reveal.

import { board, followReveal, frame, rows, scrollTo } from "./scoreboard.js";

const PAGE_MILLISECONDS = 6000;
const IDLE_MILLISECONDS = 3000;
// A presenter's remote sends the page keys.
const STEPS = { ArrowRight: "next", PageDown: "next", ArrowLeft: "undo", PageUp: "undo" };
const pause = document.getElementById("pause");
const isPaused = () => pause.ariaPressed === "true";
const isRevealing = () => "nextUser" in board().dataset;
const isRevealed = () => "revealed" in board().dataset;
let wasRevealed = isRevealed();
// The index of the row at the top.
let first = 0;
let idle = null;

// Nobody can scroll a projector sideways, so the type shrinks until every problem fits.
function fit() {
  const { style } = document.body;
  style.setProperty("--fit", 1);
  const share = frame().clientWidth / frame().scrollWidth;
  if (share < 1) style.setProperty("--fit", share * 0.98);
}

function settle() {
  fit();
  if (isRevealing()) followReveal();
  else if (!isPaused()) scrollTo((rows()[first]?.offsetTop ?? 0) - rows()[0].offsetTop);
}

function turnPage() {
  if (isPaused() || isRevealing()) return;
  const room = frame().clientHeight - frame().querySelector("thead").offsetHeight;
  first += Math.max(1, Math.floor(room / rows()[0].offsetHeight));
  if (first >= rows().length) first = 0;
  settle();
}

function showTools() {
  document.body.classList.add("pointing");
  clearTimeout(idle);
  idle = setTimeout(() => document.body.classList.remove("pointing"), IDLE_MILLISECONDS);
}

setInterval(turnPage, PAGE_MILLISECONDS);
document.addEventListener("updated", () => {
  settle();
  if (isRevealed() && !wasRevealed) {
    // The winners stay on the screen.
    first = 0;
    pause.ariaPressed = "true";
    scrollTo(0);
  }
  wasRevealed = isRevealed();
});
pause.addEventListener("click", () => (pause.ariaPressed = String(!isPaused())));
document.getElementById("full-screen").addEventListener("click", () => {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
});
addEventListener("resize", settle);
document.addEventListener("pointermove", showTools);
document.addEventListener("keydown", (event) => {
  const button = document.querySelector(`#reveal [value=${STEPS[event.key]}]`);
  if (!button || event.altKey || event.repeat) return;
  event.preventDefault();
  button.click();
});
showTools();
settle();
