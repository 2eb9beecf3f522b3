// Parts of a page that keep themselves up to date.

const PAUSE_MILLISECONDS = 1000;
const LONGEST_PAUSE_MILLISECONDS = 10000;

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// A reload would take the field away, or what was put into it.
function isFillingIn() {
  const fields = [...document.querySelectorAll("main :is(textarea, input)")];
  return fields.some((field) => field === document.activeElement || field.value !== field.defaultValue);
}

// `data-live` is the address of a page that has a newer part with the same id. It is asked
// less and less often, or every `data-every` seconds.
async function keepUpToDate(part) {
  let pause = "atOnce" in part.dataset ? 0 : PAUSE_MILLISECONDS;
  while (part.dataset.live) {
    await sleep(1000 * part.dataset.every || pause);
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
