// Sends a form's file as the body, and its fields as the query. The page stays, and so does the
// chosen file: after a refusal, one option can be changed and the same file sent again.

const form = document.querySelector("form.upload");
const outcome = document.querySelector("#outcome");
const bar = form?.querySelector("progress");

function complain(text) {
  const notice = { className: "notice bad", role: "alert", textContent: text };
  outcome.replaceChildren(Object.assign(document.createElement("p"), notice));
}

function show(request, address, chooser) {
  const found = request.response?.querySelector("#outcome, main");
  if (!found) complain(form.dataset.failed);
  else if (request.responseURL !== address.href) location.assign(request.responseURL);
  // The columns that were chosen stay, to be corrected.
  else if (request.status === 400) outcome.replaceChildren(...found.children, ...chooser);
  else outcome.replaceChildren(...found.children);
}

function send(file, fields) {
  const address = new URL(form.action);
  address.search = new URLSearchParams([...fields, ["name", file.name.slice(0, 200)]]);
  const chooser = outcome.querySelectorAll(".scroll:has(.chooser), .again");
  // Not fetch, which cannot tell how much of the body has gone.
  const request = new XMLHttpRequest();
  request.open("POST", address);
  request.responseType = "document";
  request.setRequestHeader("X-CSRF-Token", document.querySelector("[name=csrf-token]").content);
  request.upload.onprogress = (event) => (bar.value = event.loaded / (event.total || 1));
  request.upload.onload = () => bar.removeAttribute("value");
  request.onload = () => show(request, address, chooser);
  request.onerror = () => complain(form.dataset.failed);
  request.onloadend = () => setBusy(false);
  setBusy(true);
  outcome.replaceChildren();
  request.send(file);
}

function setBusy(isBusy) {
  bar.hidden = !isBusy;
  for (const control of form.elements) control.disabled = isBusy;
}

form?.addEventListener("submit", (event) => {
  event.preventDefault();
  const [file] = form.querySelector("[type=file]").files;
  if (file.size > Number(form.dataset.maxBytes)) complain(form.dataset.tooLarge);
  else send(file, new FormData(form, event.submitter));
});

// What is confirmed must be what was checked. The columns belong to one file, sheet and provider.
form?.addEventListener("input", ({ target }) => {
  if (target.type === "file" || ["sheet", "provider", "forget_layout"].includes(target.name)) {
    outcome.replaceChildren();
  }
  for (const stale of outcome.querySelectorAll(".as-read")) stale.remove();
  outcome.querySelector(".again")?.removeAttribute("hidden");
});
