// Keeps the answers as drafts, and shows in place the map that is chosen or being answered.

import { forgetEditParameter, keepDraft, recallDraft } from "./drafts.js";

function showMap(link) {
  if (!link || link.ariaCurrent) return;
  const viewer = link.closest(".map-viewer");
  viewer.querySelector("[aria-current]").removeAttribute("aria-current");
  link.setAttribute("aria-current", "true");
  viewer.querySelector(".map").href = viewer.querySelector("img").src = link.href;
}

function showMapOfLine({ target: field }) {
  const line = field.value.slice(0, field.selectionStart).split("\n").length;
  showMap(field.closest(".open-case").querySelector(`.map-numbers a:nth-child(${line})`));
}

for (const field of document.querySelectorAll("#answers textarea")) {
  const name = `${field.form.dataset.problem}/${field.name}`;
  field.value ||= recallDraft(name)?.text ?? "";
  field.addEventListener("input", () => {
    keepDraft(name, field.value);
    forgetEditParameter();
  });
  for (const kind of ["keyup", "click"]) field.addEventListener(kind, showMapOfLine);
  field.form.addEventListener("submit", () => keepDraft(name, field.value, { isSent: true }));
}

document.addEventListener("click", (event) => {
  const link = event.target.closest(".map-numbers a");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  showMap(link);
});
