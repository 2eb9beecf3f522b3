// A click on a line of source puts its number into the form for comments.

const form = document.getElementById("commenting");

for (const source of document.querySelectorAll("[data-file]")) {
  source.addEventListener("click", (event) => {
    const line = event.target.closest("li");
    if (!line || event.target.closest(".comment") || !getSelection().isCollapsed) return;
    document.querySelector(".source li.marked")?.classList.remove("marked");
    line.classList.add("marked");
    form.elements.line.value = [...line.parentElement.children].indexOf(line) + 1;
    if (form.elements.file) form.elements.file.value = source.dataset.file;
    form.elements.text.focus({ preventScroll: true });
  });
}
