// For all pages under /teach/problems: parts that keep themselves up to date, and slow forms.

const PAUSE_MILLISECONDS = 1000;
const LONGEST_PAUSE_MILLISECONDS = 10000;

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// A reload would take the field away, or what was put into it.
function isFillingIn() {
  const fields = [...document.querySelectorAll("main :is(textarea, input)")];
  return fields.some((field) => field === document.activeElement || field.value !== field.defaultValue);
}

// `data-live` is the address of a page that has a newer part with the same id.
async function keepUpToDate(part) {
  let pause = "atOnce" in part.dataset ? 0 : PAUSE_MILLISECONDS;
  while (part.dataset.live) {
    await sleep(pause);
    pause = Math.min(Math.max(pause * 1.05, PAUSE_MILLISECONDS), LONGEST_PAUSE_MILLISECONDS);
    const address = part.dataset.live;
    const text = await fetch(address).then((response) => response.text()).catch(() => null);
    if (text === null) continue;
    const newer = new DOMParser().parseFromString(text, "text/html").getElementById(part.id);
    // An error or the login page came instead, and the reader should see it.
    if (!newer) return location.assign(address);
    if (!newer.dataset.live && "thenReload" in part.dataset && !isFillingIn()) return location.reload();
    if (newer.outerHTML === part.outerHTML) continue;
    const hadFocus = part.contains(document.activeElement);
    part.replaceWith(newer);
    if (hadFocus) newer.querySelector("a")?.focus();
    part = newer;
  }
}

document.querySelectorAll("[data-live]").forEach(keepUpToDate);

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
