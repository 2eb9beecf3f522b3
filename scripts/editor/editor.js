// The parts of CodeMirror that the pages use. scripts/build_editor.py bundles this file.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, indentOnInput, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { Compartment } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

// Each is fetched when it is first chosen.
const cpp = async () => (await import("@codemirror/lang-cpp")).cpp();
const SYNTAXES = {
  c: cpp,
  cpp,
  csharp: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/clike")).csharp),
  go: async () => (await import("@codemirror/lang-go")).go(),
  haskell: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/haskell")).haskell),
  java: async () => (await import("@codemirror/lang-java")).java(),
  javascript: async () => (await import("@codemirror/lang-javascript")).javascript(),
  kotlin: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/clike")).kotlin),
  pascal: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/pascal")).pascal),
  php: async () => (await import("@codemirror/lang-php")).php({ baseLanguage: null }),
  python: async () => (await import("@codemirror/lang-python")).python(),
  ruby: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/ruby")).ruby),
  rust: async () => (await import("@codemirror/lang-rust")).rust(),
};

const CLASSES = HighlightStyle.define([
  { tag: [tags.keyword, tags.processingInstruction, tags.bool, tags.null], class: "tok-keyword" },
  { tag: [tags.typeName, tags.className], class: "tok-type" },
  { tag: [tags.function(tags.variableName), tags.function(tags.definition(tags.variableName))], class: "tok-name" },
  { tag: [tags.string, tags.escape], class: "tok-string" },
  { tag: tags.number, class: "tok-number" },
  { tag: tags.comment, class: "tok-comment" },
]);

// Left to itself, Chromium joins the lines around a replaced selection with `style` attributes,
// which the content security policy forbids.
function typeOverSelection(event, view) {
  const { from, to, empty } = view.state.selection.main;
  if (empty || event.inputType !== "insertText" || !event.data || !event.cancelable) return false;
  const typed = () => view.state.update(view.state.replaceSelection(event.data), { userEvent: "input.type", scrollIntoView: true });
  // One of these puts brackets around the selection.
  const handlers = view.state.facet(EditorView.inputHandler);
  if (!handlers.some((handle) => handle(view, from, to, event.data, typed))) view.dispatch(typed());
  return true;
}

export function createEditor({ text, attributes, nonce, onChange, onSubmit }) {
  const syntax = new Compartment();
  let wanted;
  // Somebody who only tabs through the page must not be caught. After Esc, CodeMirror lets Tab go.
  let isTyping = false;
  const view = new EditorView({
    doc: text,
    extensions: [
      lineNumbers(),
      highlightActiveLine(),
      highlightSpecialChars(),
      history(),
      indentOnInput(),
      indentUnit.of("    "),
      bracketMatching(),
      closeBrackets(),
      syntaxHighlighting(CLASSES),
      syntax.of([]),
      keymap.of([
        { key: "Mod-Enter", run: () => (onSubmit(), true) },
        { key: "Tab", run: () => isTyping && indentMore(view), shift: () => isTyping && indentLess(view) },
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.domEventObservers({
        mousedown: () => (isTyping = true),
        keydown: (event) => (isTyping ||= !["Tab", "Shift", "Escape"].includes(event.key)),
        blur: () => (isTyping = false),
      }),
      EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
      EditorView.cspNonce.of(nonce),
      EditorView.contentAttributes.of(attributes),
      EditorView.updateListener.of((update) => update.docChanged && onChange(update.state.doc.toString())),
    ],
  });
  return {
    element: view.dom,
    focus: () => view.focus(),
    replace: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
    async setSyntax(name) {
      wanted = name;
      const support = (await SYNTAXES[name]?.()) ?? [];
      if (wanted === name) view.dispatch({ effects: syntax.reconfigure(support) });
    },
  };
}
