// Follows a submission: each case as it finishes, then the verdict, then the explanation.

const RETRY_MILLISECONDS = 3000;
const result = document.getElementById("result");
const address = result.dataset.follow;
// One after another, so that an older answer cannot replace a newer one.
let refreshes = Promise.resolve();

function showProgress({ status, verdicts }) {
  const card = document.getElementById("progress");
  if (!card) return;
  if (status === "judging") document.getElementById("state").textContent = card.dataset.judging;
  const marks = [...card.querySelector(".case-marks").children];
  verdicts.forEach((verdict, index) => {
    const template = document.getElementById(`mark-${verdict}`);
    if (template) marks[index]?.replaceWith(template.content.cloneNode(true));
  });
}

// A long output scrolls inside its box, and the page stays where it is.
function showDifferences() {
  for (const mark of result.querySelectorAll(".text-box mark")) {
    const box = mark.parentElement;
    const [inner, outer] = [mark.getClientRects()[0], box.getBoundingClientRect()];
    if (!inner) continue;
    if (inner.bottom > outer.bottom) box.scrollTop += inner.top - outer.top - outer.height / 2;
    if (inner.right > outer.right) box.scrollLeft += inner.left - outer.left - outer.width / 3;
  }
}

async function refresh(announced) {
  const response = await fetch(`${address}/result`).catch(() => null);
  if (!response?.ok || response.redirected) return reloadSoon();
  result.innerHTML = await response.text();
  showDifferences();
  const news = result.querySelector(announced);
  if (news) document.getElementById("announcer").textContent = news.textContent;
}

const reloadSoon = () => setTimeout(() => location.reload(), RETRY_MILLISECONDS);

showDifferences();
result.addEventListener("toggle", showDifferences, { capture: true });
if (address) {
  const events = new EventSource(`${address}/events`);
  events.addEventListener("progress", ({ data }) => showProgress(JSON.parse(data)));
  events.addEventListener("judged", () => {
    if (document.getElementById("progress")) refreshes = refreshes.then(() => refresh("#verdict"));
  });
  events.addEventListener("explained", () => {
    events.close();
    refreshes = refreshes.then(() => result.querySelector(".spinner") && refresh("[data-announce]"));
  });
  // The browser opens a broken stream again, but not one that was refused, as after a logout.
  events.addEventListener("error", () => events.readyState === EventSource.CLOSED && reloadSoon());
}
