// Shows announcements and answers at the top of the page until the reader dismisses them, in any
// tab of this browser. It never takes the focus.

import { mergeItems } from "./live.js";
import { ownKey, recall, remember } from "./storage.js";

const SEEN = ownKey("seen-news");
const MOST_REMEMBERED = 2000;
const list = document.getElementById("news");
const button = document.getElementById("dismiss-news");
// Also here, in case the browser stores nothing.
const dismissed = [];

const seen = () => new Set([...(recall(SEEN) ?? []), ...dismissed]);

function dropSeen(part) {
  const ids = seen();
  for (const item of [...part.children]) if (ids.has(item.id)) item.remove();
  button.hidden = !part.querySelector("[data-dismissible]");
}

export function showNews(newer) {
  dropSeen(newer);
  mergeItems(list, newer);
}

if (list) {
  // The caret stays in the editor.
  button.addEventListener("mousedown", (event) => event.preventDefault());
  button.addEventListener("click", () => {
    dismissed.push(...[...list.querySelectorAll("[data-dismissible]")].map((item) => item.id));
    remember(SEEN, [...seen()].slice(-MOST_REMEMBERED));
    dropSeen(list);
  });
  addEventListener("storage", ({ key }) => key === SEEN && dropSeen(list));
}
