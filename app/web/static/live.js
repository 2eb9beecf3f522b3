// Parts of a page that keep themselves up to date.

const PAUSE_MILLISECONDS = 1000;
const LONGEST_PAUSE_MILLISECONDS = 10000;

// A proxy answers so while the judge restarts.
const AWAY = [502, 503, 504];
const sleepers = new Set();

function sleep(milliseconds) {
  return new Promise((resolve) => {
    const wake = () => sleepers.delete(wake) && resolve();
    sleepers.add(wake);
    setTimeout(wake, milliseconds);
  });
}

export const askNow = () => sleepers.forEach((wake) => wake());

// A reload would take the field away, or what was put into it.
function isFillingIn() {
  const fields = [...document.querySelectorAll("main :is(textarea, input)")];
  return fields.some((field) => field === document.activeElement || field.value !== field.defaultValue);
}

// Gives the text and its ETag, or null if there is no news.
async function fetchNewer(part, tag) {
  const url = new URL(part.dataset.live, location);
  if ("part" in part.dataset) url.searchParams.set("part", "true");
  const response = await fetch(url, { headers: tag ? { "If-None-Match": tag } : {} });
  if (response.status === 304 || AWAY.includes(response.status)) return null;
  return { text: await response.text(), tag: response.headers.get("ETag") };
}

const isBeingSent = (part) => part.querySelector("[aria-busy=true]");

function isInUse(item) {
  const isTypedIn = [...item.querySelectorAll("textarea")].some((field) => field.value !== field.defaultValue);
  const hasFocus = item.contains(document.activeElement) && document.activeElement.matches("textarea, select");
  return isTypedIn || hasFocus || isBeingSent(item) || item.querySelector("details[open]");
}

// Brings the children of `part` up to date by their ids. One that is the same, or in use, stays.
export function mergeItems(part, newer) {
  const wanted = new Map([...newer.children].map((item) => [item.id, item]));
  const kept = new Map();
  for (const item of [...part.children]) {
    if (isInUse(item) || item.isEqualNode(wanted.get(item.id) ?? null)) kept.set(item.id, item);
    else item.remove();
  }
  let previous = null;
  for (const [id, item] of wanted) {
    if (!kept.has(id)) previous ? previous.after(item) : part.prepend(item);
    previous = kept.get(id) ?? item;
  }
}

// Keeps the focus, and how far each table is scrolled.
function replace(part, newer) {
  const focused = part.contains(document.activeElement) && document.activeElement;
  const places = [...part.querySelectorAll(".table-frame")].map((frame) => [frame.scrollLeft, frame.scrollTop]);
  part.replaceWith(newer);
  if (focused) (document.getElementById(focused.id) ?? newer.querySelector("a"))?.focus({ preventScroll: true });
  newer.querySelectorAll(".table-frame").forEach((frame, index) => frame.scrollTo(...(places[index] ?? [0, 0])));
  newer.dispatchEvent(new Event("updated", { bubbles: true }));
}

// `data-live` is the address of a page that has a newer part with the same id. It is asked
// less and less often, or every `data-every` seconds. With `data-part`, the address can give the
// part alone, and is not asked while the tab is hidden. With `data-by-item`, it may hold forms.
async function keepUpToDate(part) {
  let pause = "atOnce" in part.dataset ? 0 : PAUSE_MILLISECONDS;
  let tag = null;
  while (part.dataset.live) {
    await sleep(1000 * part.dataset.every || pause);
    pause = Math.min(Math.max(pause * 1.05, PAUSE_MILLISECONDS), LONGEST_PAUSE_MILLISECONDS);
    if (document.hidden && "part" in part.dataset) continue;
    const answer = await fetchNewer(part, tag).catch(() => null);
    if (!answer) continue;
    tag = answer.tag;
    const newer = new DOMParser().parseFromString(answer.text, "text/html").getElementById(part.id);
    // An error or the login page came instead, and the reader should see it.
    if (!newer && !("byItem" in part.dataset && isFillingIn())) return location.assign(part.dataset.live);
    if ("byItem" in part.dataset) {
      if (newer) mergeItems(part, newer);
      continue;
    }
    if (!newer.dataset.live && "thenReload" in part.dataset && !isFillingIn()) return location.reload();
    // A form that has left the page cannot be sent.
    if (newer.outerHTML === part.outerHTML || isBeingSent(part)) continue;
    replace(part, newer);
    part = newer;
  }
}

document.addEventListener("visibilitychange", () => document.hidden || askNow());
document.querySelectorAll("[data-live]").forEach(keepUpToDate);
