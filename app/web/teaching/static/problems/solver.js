// Asks the judge for the answer of the form's map. One request runs at a time, and the answer to
// a map that has changed meanwhile is dropped.

const PAUSE_MILLISECONDS = 120;

// `onAnswer` gets {rows, parameters, answer, legs}, or null if the map is faulty. Returns how to ask.
export function solver(form, address, onAnswer) {
  const place = document.getElementById("solution");
  let timer;
  let isAsking = false;

  function show(html) {
    place.innerHTML = html ?? "";
    if (html === null) {
      const words = { className: "notice bad", textContent: document.body.dataset.offline };
      place.append(Object.assign(document.createElement("p"), words));
    }
    document.getElementById("announcer").textContent = place.firstElementChild.textContent;
    onAnswer(JSON.parse(place.querySelector("[data-solved]")?.dataset.solved ?? "null"));
  }

  async function request() {
    const response = await fetch(address, { method: "POST", body: new FormData(form) });
    return !response.redirected && [200, 422].includes(response.status) ? response.text() : null;
  }

  async function ask() {
    if (isAsking) return;
    isAsking = true;
    let asked, html;
    while (asked !== form.elements.map.value) {
      asked = form.elements.map.value;
      html = await request().catch(() => null);
    }
    isAsking = false;
    show(html);
  }

  return () => {
    clearTimeout(timer);
    timer = setTimeout(ask, PAUSE_MILLISECONDS);
  };
}
