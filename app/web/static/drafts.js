// What a user has typed, kept in this browser. Storage may be full or forbidden; pages work without.

const prefix = `gridjudge/${document.body.dataset.user}/`;

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(prefix + name));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(prefix + name, JSON.stringify(value));
  } catch {
    // Only the convenience is lost.
  }
}

export const recallDraft = (name) => recall(`draft/${name}`);
export const keepDraft = (name, text, more) => remember(`draft/${name}`, { text, ...more });

// The next person at a shared computer must not find them. Returns false if the user objects.
export function dropDrafts(question) {
  let keys;
  try {
    keys = Object.keys(localStorage).filter((key) => key.startsWith(`${prefix}draft/`));
  } catch {
    return true;
  }
  const drafts = keys.map((key) => recall(key.slice(prefix.length)));
  if (drafts.some((draft) => draft?.text.trim() && !draft.isSent) && !confirm(question)) return false;
  for (const key of keys) localStorage.removeItem(key);
  return true;
}

// A reload would otherwise bring the old submission back over the draft.
export function forgetEditParameter() {
  const address = new URL(location);
  if (!address.searchParams.has("edit")) return;
  address.searchParams.delete("edit");
  history.replaceState(null, "", address.pathname + address.search);
}
