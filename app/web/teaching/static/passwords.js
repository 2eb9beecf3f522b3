// First passwords are shown once, so the browser asks before leaving them unsaved.

const downloads = document.querySelectorAll("a[download]");
const ask = (event) => event.preventDefault();
const saved = () => removeEventListener("beforeunload", ask);

if (downloads.length) addEventListener("beforeunload", ask);
for (const link of downloads) link.addEventListener("click", saved);
