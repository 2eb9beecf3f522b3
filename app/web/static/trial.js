// Runs a trial without leaving the page, so that the editor and the chosen files stay as they are.

const PAUSE_MILLISECONDS = 1000;

function paragraph(text, className) {
  return Object.assign(document.createElement("p"), { textContent: text, className });
}

async function show(response, place) {
  // After a logout, or a login in another tab, the page is out of date. The draft is saved.
  if (response.redirected || response.status === 403) return location.reload();
  if (![200, 422].includes(response.status)) throw new Error(response.statusText);
  place.innerHTML = await response.text();
  const again = place.querySelector("[data-again]")?.dataset.again;
  if (!again) return;
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
  await show(await fetch(`${again}?part=true`), place);
}

export function runTrialsInPlace(form) {
  const place = document.getElementById("trial");
  const button = document.getElementById("try");
  const expected = document.getElementById("trial-expected");
  const { input } = form.elements;
  let isRunning = false;

  async function run() {
    if (isRunning) return;
    isRunning = true;
    place.replaceChildren(paragraph(place.dataset.running, "muted"));
    try {
      const address = `${new URL(button.formAction).pathname}?part=true`;
      await show(await fetch(address, { method: "POST", body: new FormData(form) }), place);
    } catch {
      place.replaceChildren(paragraph(document.body.dataset.offline, "notice bad"));
    }
    isRunning = false;
    for (const part of [expected, place]) part?.scrollIntoView({ block: "nearest" });
  }

  form.addEventListener("submit", (event) => {
    if (event.submitter !== button) return;
    event.preventDefault();
    run();
  });
  if (!expected) return;
  // The answer is the counterexample's, and no other input's.
  input.addEventListener("input", () => (expected.hidden = input.value !== input.defaultValue));
  // Only a link of our own starts a run, and only once.
  if (location.hash === "#run" && document.referrer.startsWith(`${location.origin}/`)) {
    history.replaceState(null, "", location.pathname + location.search);
    run();
  }
}
