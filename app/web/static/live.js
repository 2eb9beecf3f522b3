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
// part alone, and is not asked while the tab is hidden.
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
    if (!newer) return location.assign(part.dataset.live);
    if (!newer.dataset.live && "thenReload" in part.dataset && !isFillingIn()) return location.reload();
    if (newer.outerHTML === part.outerHTML) continue;
    replace(part, newer);
    part = newer;
  }
}

document.addEventListener("visibilitychange", () => document.hidden || askNow());
document.querySelectorAll("[data-live]").forEach(keepUpToDate);
