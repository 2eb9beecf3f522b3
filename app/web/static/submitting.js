// Submits a program or answers without leaving the page until the judge has stored them.

import { attempt } from "./forms.js";
import { request } from "./session.js";

// `choices` are {draft, file}: a typed field's draft, and the file field that may stand in for it.
export function submitInPlace(form, choices, onStored = () => {}) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (event.submitter?.hasAttribute("formaction")) return;
    attempt(form, async () => {
      const typed = choices.filter(({ file }) => !file.files.length).map(({ draft }) => [draft, draft.field.value]);
      const response = await request(form.getAttribute("action"), contentOf(form, choices));
      if (response.status !== 201) throw new Error(`The answer has status ${response.status}.`);
      for (const [draft, text] of typed) draft.markSent(text);
      onStored();
      location.assign(response.headers.get("Location"));
      return true;
    });
  });
}

// Without the text that a file stands in for. The page says so, and the text stays a draft.
export function contentOf(form, choices) {
  const body = new FormData(form);
  for (const { draft, file } of choices.filter((choice) => choice.file.files.length)) {
    body.delete(draft.field.name);
    body.delete(file.name);
    for (const each of file.files) body.append(file.name, each);
  }
  return body;
}

// `part` holds a file field, and a `file_instead` of parts/drafts.html.
export function watchFiles(part, file, onChange = () => {}) {
  const notice = part.querySelector("[data-file-instead]");
  function update() {
    notice.hidden = !part.classList.toggle("with-files", file.files.length > 0);
    onChange();
  }
  file.addEventListener("change", update);
  notice.querySelector("button").addEventListener("click", () => {
    file.value = "";
    update();
    file.focus();
  });
  update();
}
