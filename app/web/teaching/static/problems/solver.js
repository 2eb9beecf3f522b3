// Asks the judge for the answer of the form's map. One request runs at a time, and the answer to
// a map that has changed meanwhile is dropped.

import { failureNotice } from "../../forms.js";
import { request } from "../../session.js";

const PAUSE_MILLISECONDS = 120;

// `onAnswer` gets {rows, parameters, answer, legs}, or null if the map is faulty. Returns how to ask.
export function solver(form, address, onAnswer) {
  const place = document.getElementById("solution");
  let timer;
  let isAsking = false;

  // `answer` is markup, or an error.
  function show(answer) {
    if (answer instanceof Error) place.replaceChildren(failureNotice(answer));
    else place.innerHTML = answer;
    document.getElementById("announcer").textContent = place.firstElementChild.textContent;
    onAnswer(JSON.parse(place.querySelector("[data-solved]")?.dataset.solved ?? "null"));
  }

  async function ask() {
    if (isAsking) return;
    isAsking = true;
    let asked, answer;
    while (asked !== form.elements.map.value) {
      asked = form.elements.map.value;
      answer = await request(address, new FormData(form)).then((response) => response.text()).catch((error) => error);
    }
    isAsking = false;
    show(answer);
  }

  return () => {
    clearTimeout(timer);
    timer = setTimeout(ask, PAUSE_MILLISECONDS);
  };
}
