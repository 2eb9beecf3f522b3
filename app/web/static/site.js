// What every page has: copy buttons, guarded forms and players.

import "./exam.js";
import "./forms.js";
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
