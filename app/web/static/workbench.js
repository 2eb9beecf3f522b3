// The problem page's form. The textarea stays the field that is sent, with or without the editor.

import { forgetEditParameter, keepDraft, recall, recallDraft, remember } from "./drafts.js";
import { runTrialsInPlace } from "./trial.js";

const form = document.getElementById("workbench");
if (form) start();

function start() {
  const { source, language, file } = form.elements;
  const draft = recallDraft(form.dataset.problem);
  // Text from the server is an earlier submission, or a form that was refused.
  const given = source.value;
  if (!given) {
    source.value = draft?.text ?? "";
    const wanted = draft?.language ?? recall("language");
    if ([...language.options].some((option) => option.value === wanted)) language.value = wanted;
  }

  function save(isSent = false) {
    keepDraft(form.dataset.problem, source.value, { language: language.value, isSent });
    remember("language", language.value);
    forgetEditParameter();
  }
  source.addEventListener("input", () => save());
  language.addEventListener("change", () => save());
  form.addEventListener("submit", ({ submitter }) => save(submitter?.id === "send" && !file.files.length));

  const column = form.closest(".workbench-column");
  new ResizeObserver(() => column.style.setProperty("--height", `${column.offsetHeight}px`)).observe(column);
  watchFiles(file);
  runTrialsInPlace(form);
  startEditor(source, language, given && draft?.text, save).catch((error) => console.warn(error));
}

function watchFiles(field) {
  const forget = document.getElementById("forget-files");
  function update() {
    const size = [...field.files].reduce((sum, each) => sum + each.size, 0);
    field.setCustomValidity(size > Number(form.dataset.largest) ? form.dataset.tooLarge : "");
    field.reportValidity();
    document.getElementById("main-file").hidden = field.files.length < 2;
    document.getElementById("file-encoding").hidden = !field.files.length && !form.elements.encoding.value;
    document.getElementById("file-names").replaceChildren(...[...field.files].map(({ name }) => new Option(name)));
    forget.hidden = !form.classList.toggle("with-files", field.files.length > 0);
  }
  field.addEventListener("change", update);
  forget.addEventListener("click", () => {
    field.value = "";
    update();
    field.focus();
  });
  update();
}

async function startEditor(source, language, displacedDraft, save) {
  const { createEditor } = await import("./vendor/editor.js");
  const editor = createEditor({
    text: displacedDraft || source.value,
    nonce: form.dataset.nonce,
    attributes: { "aria-labelledby": "source-label", "aria-describedby": "editor-help" },
    onSubmit: () => form.requestSubmit(document.getElementById("send")),
    onChange(text) {
      if (text === source.value) return;
      source.value = text;
      save();
    },
  });
  // As an edit, so that undoing it brings the draft back.
  if (displacedDraft) editor.replace(source.value);
  const hadFocus = document.activeElement === source;
  source.after(editor.element);
  source.hidden = true;
  document.getElementById("editor-help").hidden = false;
  document.getElementById("source-label").addEventListener("click", editor.focus);
  if (hadFocus) editor.focus();
  const setSyntax = () => editor.setSyntax(language.selectedOptions[0].dataset.syntax);
  language.addEventListener("change", setSyntax);
  await setSyntax();
}
