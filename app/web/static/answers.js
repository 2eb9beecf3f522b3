// Keeps the answers as drafts, counts them, and shows in place the map that is chosen or being answered.

import { Draft } from "./drafts.js";
import { submitInPlace, watchFiles } from "./submitting.js";

// As in student.css.
const isNarrow = matchMedia("(max-width: 50rem)");

function showMap(link) {
  if (!link || link.ariaCurrent) return;
  const viewer = link.closest(".map-viewer");
  viewer.querySelector("[aria-current]").removeAttribute("aria-current");
  link.setAttribute("aria-current", "true");
  link.parentNode.scrollLeft = link.offsetLeft - link.parentNode.clientWidth / 2;
  viewer.querySelector(".map").href = link.href;
  viewer.querySelector("img").src = `${link.href}&legend=false`;
}

function showMapOfLine({ target: field }) {
  // Empty lines answer no map.
  const earlier = field.value.slice(0, field.selectionStart).split("\n").slice(0, -1);
  const number = earlier.filter((line) => line.trim()).length + 1;
  showMap(field.closest(".open-case").querySelector(`.map-numbers a:nth-child(${number})`));
}

// A phone's keyboard leaves room for little more than the map and the field.
function keepMapInSight() {
  const part = document.activeElement.matches("textarea") && document.activeElement.closest(".with-maps");
  if (part && isNarrow.matches) part.querySelector(".map-viewer").scrollIntoView();
}

function showCount(field, count) {
  if (!count) return;
  const maps = Number(count.dataset.maps);
  const lines = field.value.split("\n").filter((line) => line.trim()).length;
  count.hidden = !lines || lines === maps;
  count.textContent = count.dataset.words.replace("%1", lines);
}

function start(part) {
  const field = part.querySelector("textarea");
  const file = part.querySelector("[type=file]");
  const recount = () => showCount(field, part.querySelector("[data-maps]"));
  const name = `${field.form.dataset.problem}/${field.name}`;
  const draft = new Draft(name, field, part.querySelector(".drafts"), { onShow: recount });
  field.addEventListener("input", recount);
  for (const kind of ["input", "keyup", "click"]) field.addEventListener(kind, showMapOfLine);
  for (const kind of ["input", "click"]) field.addEventListener(kind, keepMapInSight);
  watchFiles(part, file);
  recount();
  return { draft, file };
}

const form = document.getElementById("answers");
if (form) {
  const choices = [...form.querySelectorAll(".open-case")].map(start);
  // The next visit starts from this submission, which also has what came from files.
  submitInPlace(form, choices, () => choices.forEach(({ draft }) => draft.giveWay()));
  visualViewport.addEventListener("resize", keepMapInSight);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest(".map-numbers a");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  showMap(link);
});
