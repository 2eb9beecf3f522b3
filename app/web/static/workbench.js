// The problem page's form. The textarea stays the field that is sent, with or without the editor.

import { Draft } from "./drafts.js";
import { Starters } from "./starters.js";
import { ownKey, recall, remember } from "./storage.js";
import { contentOf, submitInPlace, watchFiles } from "./submitting.js";
import { runTrialsInPlace } from "./trial.js";

const form = document.getElementById("workbench");
let editor = null;
if (form) start();

function start() {
  const { source, language, file } = form.elements;
  const starters = new Starters(source, language);
  const isFresh = !("given" in source.dataset) && source.value === source.defaultValue;
  if (!source.value || isFresh) chooseLanguage(recall(ownKey("language")));
  if (isFresh) source.value = source.defaultValue = starters.current;
  const draft = new Draft(form.dataset.problem, source, document.getElementById("source-drafts"), {
    // Starter code is no work that could be lost.
    details: () => ({ language: language.value, ...(starters.isShown && { isSent: true }) }),
    onShow(version) {
      chooseLanguage(version.language);
      editor?.replace(version.text);
      starters.showButton();
    },
  });
  const rememberLanguage = () => remember(ownKey("language"), language.value);
  const showStarter = () => {
    draft.startOver(starters.current);
    editor?.replace(source.value);
  };
  starters.showButton();
  starters.button?.addEventListener("click", showStarter);
  language.addEventListener("change", () => {
    if (starters.mayReplace) showStarter();
    else draft.save();
    starters.showButton();
    rememberLanguage();
    setSyntax();
  });

  const column = form.closest(".workbench-column");
  new ResizeObserver(() => column.style.setProperty("--height", `${column.offsetHeight}px`)).observe(column);
  const choices = [{ draft, file }];
  watchFiles(form, file, () => describeFiles(file));
  submitInPlace(form, choices, rememberLanguage);
  runTrialsInPlace(form, () => contentOf(form, choices));
  startEditor(source, draft).catch((error) => console.warn(error));
}

function chooseLanguage(wanted) {
  const { language } = form.elements;
  if ([...language.options].some((option) => option.value === wanted)) language.value = wanted;
  setSyntax();
}

function setSyntax() {
  return editor?.setSyntax(form.elements.language.selectedOptions[0].dataset.syntax);
}

function describeFiles(field) {
  const size = [...field.files].reduce((sum, each) => sum + each.size, 0);
  field.setCustomValidity(size > Number(form.dataset.largest) ? form.dataset.tooLarge : "");
  field.reportValidity();
  document.getElementById("main-file").hidden = field.files.length < 2;
  document.getElementById("file-encoding").hidden = !field.files.length && !form.elements.encoding.value;
  document.getElementById("file-names").replaceChildren(...[...field.files].map(({ name }) => new Option(name)));
}

async function startEditor(source, draft) {
  const { createEditor } = await import("./vendor/editor.js");
  editor = createEditor({
    text: source.value,
    nonce: form.dataset.nonce,
    attributes: { "aria-labelledby": "source-label", "aria-describedby": "editor-help" },
    onSubmit: () => form.requestSubmit(document.getElementById("send")),
    onChange(text) {
      if (text === source.value) return;
      source.value = text;
      draft.save();
    },
  });
  const hadFocus = document.activeElement === source;
  source.after(editor.element);
  source.hidden = true;
  document.getElementById("editor-help").hidden = false;
  document.getElementById("source-label").addEventListener("click", editor.focus);
  if (hadFocus) editor.focus();
  await setSyntax();
}
