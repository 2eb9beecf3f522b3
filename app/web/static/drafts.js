// What a user has typed, kept in this browser until they log out.
//
// A field has a list of versions, the newest first: {text, language, isSent, isScratch}. A tab
// replaces only the version that it shows, so neither another tab nor an old submission
// overwrites a draft. The others are offered beside the field.

import { keysUnder, lock, ownKey, recall, remember } from "./storage.js";

const PREFIX = ownKey("draft/");
const PREVIEW_CHARACTERS = 60;
const onThisPage = [];

// Earlier releases kept one version, without a list.
const stored = (key) => [].concat(recall(key) ?? []).filter((each) => typeof each?.text === "string");
// A lock-down shows only what was typed under it. The rest comes back afterwards.
const isInReach = (version) => !lock || version.lock === lock;
const versionsOf = (key) => stored(key).filter(isInReach);
const isUnsent = (version) => !version.isSent && version.text.trim();

export class Draft {
  // `field` has `data-given` if the server's text goes before any draft. `offers` is from
  // parts/drafts.html. `details` gives more to store, and `onShow` hears of a version put in.
  constructor(name, field, offers, { details = () => ({}), onShow = () => {} } = {}) {
    Object.assign(this, { key: PREFIX + name, field, offers, details, onShow });
    this.isGiven = "given" in field.dataset;
    // As this tab last read or wrote it.
    this.text = field.value;
    const [newest] = versionsOf(this.key);
    // Typing may have begun before this script arrived.
    if (field.value !== field.defaultValue) this.save();
    else if (!this.isGiven && newest && (newest.text || !newest.isSent)) this.show(newest);
    field.addEventListener("input", () => this.save());
    onThisPage.push(this);
    this.offerOthers();
  }

  show(version) {
    this.text = this.field.value = version.text;
    this.onShow(version);
  }

  save(isSent = false) {
    const text = this.field.value;
    this.putFirst({ text, isSent, ...this.details() }, [this.text, text]);
    this.text = text;
    this.isGiven = false;
    forgetEditParameter();
  }

  // The judge has stored `text`.
  markSent(text) {
    this.write(versionsOf(this.key).map((each) => (each.text === text ? { ...each, isSent: true } : each)));
  }

  // The next page starts from the server's text. An empty version that is sent stands for that.
  giveWay() {
    this.putFirst({ text: "", isSent: true }, []);
  }

  // Shows the server's `text`. What was typed and not sent is offered beside it.
  startOver(text) {
    this.text = this.field.value = text;
    this.isGiven = false;
    this.giveWay();
    forgetEditParameter();
  }

  putFirst(version, replacedTexts) {
    const others = versionsOf(this.key).filter((each) => isUnsent(each) && !replacedTexts.includes(each.text));
    this.write([lock ? { ...version, lock } : version, ...others]);
  }

  write(versions) {
    this.isUnkept = !remember(this.key, [...versions, ...stored(this.key).filter((each) => !isInReach(each))]);
    this.offerOthers();
  }

  offerOthers() {
    const others = versionsOf(this.key).filter((each) => isUnsent(each) && each.text !== this.field.value);
    this.offers.querySelector("ul").replaceChildren(...others.map((each) => this.offer(each)));
    this.offers.querySelector("[data-unkept]").hidden = !this.isUnkept;
    this.offers.hidden = !others.length && !this.isUnkept;
  }

  offer(version) {
    const item = this.offers.querySelector("template").content.cloneNode(true);
    const [restore, discard] = item.querySelectorAll("button");
    item.querySelector("code").textContent = tellingLine(version.text, this.field.value);
    restore.addEventListener("click", () => {
      this.show(version);
      this.save();
    });
    discard.addEventListener("click", () => {
      if (confirm(discard.dataset.question)) this.write(versionsOf(this.key).filter((each) => each.text !== version.text));
    });
    return item;
  }
}

// The first line of `text` that `shown` lacks.
function tellingLine(text, shown) {
  const known = new Set(shown.split("\n"));
  const lines = text.split("\n").filter((line) => line.trim());
  return (lines.find((line) => !known.has(line)) ?? lines[0]).trim().slice(0, PREVIEW_CHARACTERS);
}

// A reload would otherwise bring the old submission back over the draft.
function forgetEditParameter() {
  const address = new URL(location);
  if (!address.searchParams.has("edit")) return;
  address.searchParams.delete("edit");
  history.replaceState(null, "", address.pathname + address.search);
  for (const draft of onThisPage) if (draft.isGiven) draft.save(true);
}

// The short names of the problems that have work which the judge has not got.
export function unsentDrafts() {
  const hasWork = (key) => stored(key).some((each) => isUnsent(each) && !each.isScratch);
  return [...new Set(keysUnder(PREFIX).filter(hasWork).map((key) => key.slice(PREFIX.length).split("/")[0]))];
}

// The next person at a shared computer must not find them.
export function dropDrafts() {
  for (const key of keysUnder(PREFIX)) localStorage.removeItem(key);
}

addEventListener("storage", ({ key, newValue }) => {
  const draft = onThisPage.find((each) => each.key === key);
  // Only logging out removes one.
  if (draft && newValue === null) location.replace("/login");
  else draft?.offerOthers();
});
