// Keeps what has been typed when a link leads to the same thing in another form or language.

const action = document.querySelector("form.action");
const filters = document.querySelector("form.filters");

// The address now names this form, so Back and Reload return to it and not to a new one.
if (action) history.replaceState(null, "", action.getAttribute("action"));

const isChanged = (field) =>
  field.options
    ? field.selectedIndex !== Math.max(0, [...field.options].findIndex((o) => o.defaultSelected))
    : field.value !== field.defaultValue;

function addTyped(address) {
  for (const field of filters?.querySelectorAll("input, select") ?? []) {
    if (!isChanged(field)) continue;
    address.searchParams.set(field.name, field.value);
    address.searchParams.delete("cursor");
  }
  return address;
}

function resubmit(address) {
  const button = Object.assign(document.createElement("button"), {
    name: "step",
    value: action.dataset.step,
    formAction: address,
    formNoValidate: true,
    hidden: true,
  });
  action.append(button);
  button.click();
  button.remove();
}

for (const link of document.querySelectorAll("a[data-filtered]")) {
  const shown = link.href;
  link.addEventListener("click", () => (link.href = addTyped(new URL(shown))));
}

for (const link of document.querySelectorAll(".colophon a[lang]")) {
  link.addEventListener("click", (event) => {
    // Scripts change the address, as the replay does with its move.
    const address = new URL(location.href);
    address.searchParams.set("lang", link.lang);
    link.href = addTyped(address);
    if (!action) return;
    event.preventDefault();
    resubmit(address);
  });
}
