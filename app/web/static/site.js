// What every page has: copy buttons, questions before a step that cannot be undone, and players.

import { dropDrafts } from "./drafts.js";
import "./player.js";

async function copy(element) {
  if (navigator.clipboard) return navigator.clipboard.writeText(element.textContent);
  // A page that is served over plain HTTP has no clipboard API.
  getSelection().selectAllChildren(element);
  document.execCommand("copy");
  getSelection().removeAllRanges();
}

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  const text = button?.closest("figure").querySelector("pre");
  if (!text) return;
  await copy(text);
  button.dataset.label ??= button.textContent;
  button.textContent = document.body.dataset.copied;
  setTimeout(() => (button.textContent = button.dataset.label), 1500);
});

function isAgreed(form) {
  if (form.getAttribute("action") === "/logout") return dropDrafts(document.body.dataset.unsent);
  return !form.dataset.confirm || confirm(form.dataset.confirm);
}

document.addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  const form = event.target;
  if (form.ariaBusy === "true" || !isAgreed(form)) {
    event.preventDefault();
  } else if (form.method === "post") {
    form.ariaBusy = "true";
    // The page stays if the answer is a download, or if the reader stops it.
    setTimeout(() => (form.ariaBusy = null), 2000);
  }
});
