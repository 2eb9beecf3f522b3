// For all pages under /teach/problems: parts that keep themselves up to date, and slow forms.

import "../../live.js";

// The answer to a form that has stored something. Reloading it must not store that again.
const reloadAs = document.querySelector("[data-reload-as]")?.dataset.reloadAs;
if (reloadAs) history.replaceState(null, "", reloadAs);

function showWorking(words, isWorking) {
  words.hidden = !isWorking;
  words.closest(".row").querySelector("button").disabled = isWorking;
}

for (const words of document.querySelectorAll("[data-working]")) {
  words.closest("form").addEventListener("submit", () => showWorking(words, true));
  addEventListener("pageshow", () => showWorking(words, false));
}

// A match of a similar pair: both sources scroll to it.
document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-twin]");
  if (!link) return;
  event.preventDefault();
  for (const id of [link.hash.slice(1), link.dataset.twin]) {
    const line = document.getElementById(id);
    const source = line.closest(".source");
    source.scrollTop = line.offsetTop - 2 * line.offsetHeight;
    source.scrollIntoView({ block: "nearest" });
  }
});

for (const field of document.querySelectorAll("[data-most]")) {
  field.form.addEventListener("change", () => {
    // A file field that is left empty is sent as a file too.
    const fields = [...field.form.querySelectorAll("[type=file]")];
    const count = fields.reduce((sum, each) => sum + Math.max(1, each.files.length), 0);
    field.setCustomValidity(count > Number(field.dataset.most) ? field.dataset.tooMany : "");
  });
}

for (const button of document.querySelectorAll("[data-tick]")) {
  button.addEventListener("click", () => {
    for (const box of button.form.querySelectorAll("[type=checkbox]")) box.checked = button.dataset.tick === "true";
  });
}
