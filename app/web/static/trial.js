// Runs a trial without leaving the page, so that the editor and the chosen files stay as they are.

import { Draft } from "./drafts.js";
import { failureNotice } from "./forms.js";
import { request } from "./session.js";

const PAUSE_MILLISECONDS = 1000;

async function show(response, place) {
  place.innerHTML = await response.text();
  const again = place.querySelector("[data-again]")?.dataset.again;
  if (!again) return;
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
  await show(await request(again), place);
}

// `content` gives the FormData to send.
export function runTrialsInPlace(form, content) {
  const place = document.getElementById("trial");
  const button = document.getElementById("try");
  const expected = document.getElementById("trial-expected");
  const { input } = form.elements;
  let isRunning = false;

  async function run() {
    if (isRunning) return;
    isRunning = true;
    const waiting = { textContent: place.dataset.running, className: "muted" };
    place.replaceChildren(Object.assign(document.createElement("p"), waiting));
    try {
      await show(await request(button.formAction, content()), place);
    } catch (error) {
      place.replaceChildren(failureNotice(error));
    }
    isRunning = false;
    for (const part of [expected, place]) part?.scrollIntoView({ block: "nearest" });
  }

  // The answer is the counterexample's, and no other input's.
  const hideStaleAnswer = () => expected && (expected.hidden = input.value !== input.defaultValue);
  input.addEventListener("input", hideStaleAnswer);
  new Draft(`${form.dataset.problem}/input`, input, document.getElementById("input-drafts"), {
    details: () => ({ isScratch: true }),
    onShow() {
      document.getElementById("run").open = true;
      hideStaleAnswer();
    },
  });
  form.addEventListener("submit", ({ submitter }) => submitter === button && run());
  // Only a link of our own starts a run, and only once.
  if (expected && location.hash === "#run" && document.referrer.startsWith(`${location.origin}/`)) {
    history.replaceState(null, "", location.pathname + location.search);
    run();
  }
}
