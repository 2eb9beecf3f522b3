// Values kept in this browser. Storage may be full or forbidden; pages work without.

// Who the page was made for. Empty if nobody was logged in.
export const owner = document.body.dataset.user;

// Names the lock-down that the page was made under. Empty if there was none.
export const lock = document.getElementById("exam-bar")?.dataset.lock ?? "";

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

// Returns whether the value is kept.
export function remember(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function keysUnder(prefix) {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  } catch {
    return [];
  }
}

export const ownKey = (name) => `gridjudge/${owner}/${name}`;
