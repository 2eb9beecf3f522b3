// Keeps the answers as drafts, and shows a chosen map in place.

import { forgetEditParameter, keepDraft, recallDraft } from "./drafts.js";

for (const field of document.querySelectorAll("#answers textarea")) {
  const name = `${field.form.dataset.problem}/${field.name}`;
  field.value ||= recallDraft(name)?.text ?? "";
  field.addEventListener("input", () => {
    keepDraft(name, field.value);
    forgetEditParameter();
  });
  field.form.addEventListener("submit", () => keepDraft(name, field.value, { isSent: true }));
}

document.addEventListener("click", (event) => {
  const link = event.target.closest(".map-numbers a");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const viewer = link.closest(".map-viewer");
  viewer.querySelector("[aria-current]").removeAttribute("aria-current");
  link.setAttribute("aria-current", "true");
  viewer.querySelector(".map").href = viewer.querySelector("img").src = link.href;
});
