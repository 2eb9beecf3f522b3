// Hands control back to the LMS, after deep linking or dynamic registration.

// The judge's page inside the LMS's frame, if this window was opened from it.
function framedPage() {
  try {
    return opener?.document.getElementById("lms-frame")?.ownerDocument;
  } catch {
    return null; // the opener is the LMS itself
  }
}

const reply = document.getElementById("deep-link");
const framed = reply && framedPage();
if (framed) {
  // The LMS's dialog expects the answer in its own frame.
  const copy = framed.body.appendChild(framed.importNode(reply, true));
  reply.hidden = copy.hidden = true;
  framed.defaultView.addEventListener("pagehide", () => close());
  copy.submit();
} else {
  reply?.submit();
}

document.getElementById("registered")?.addEventListener("click", () => {
  (opener ?? parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
});
