// Narrows the assignment form's list of problems as one types. Ticked problems stay in sight.

const field = document.getElementById("problem-search");
const boxes = [...document.querySelectorAll("input[name=problems]")];

function narrow() {
  const words = field.value.normalize("NFKC").toLowerCase().split(/\s+/);
  for (const box of boxes) {
    box.parentElement.hidden = !box.checked && !words.every((word) => box.dataset.words.includes(word));
  }
  document.getElementById("no-problem-found").hidden = boxes.some((box) => !box.parentElement.hidden && !box.checked);
}

field?.addEventListener("input", narrow);
// Enter would send the whole form.
field?.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && event.preventDefault());
