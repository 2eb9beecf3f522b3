// A function exercise's starter code. Each option of the language list holds its own.

export class Starters {
  constructor(source, language) {
    Object.assign(this, { source, language, button: document.getElementById("back-to-starter") });
    this.texts = [...language.options].map((option) => option.dataset.starter).filter(Boolean);
  }

  get current() {
    return this.language.selectedOptions[0].dataset.starter ?? "";
  }

  // Whether the field holds starter code and nothing of the student's.
  get isShown() {
    return this.texts.some((text) => text.trim() === this.source.value.trim());
  }

  get mayReplace() {
    return this.isShown || (this.texts.length > 0 && !this.source.value.trim());
  }

  showButton() {
    if (this.button) this.button.hidden = !this.current;
  }
}
