// What the server gave this page, and the means to build on it.

export const given = JSON.parse(byId("given").dataset.json);

export function byId(id) {
  return document.getElementById(id);
}

export function gameAddress(id) {
  return `/scorekeeper/game?${new URLSearchParams({ id })}`;
}

/** Strings among the children become text nodes, so a name is never read as markup. */
export function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** Leaves alone what has not changed, so that focus stays and a screen reader says it once. */
export function fill(element, ...children) {
  const fresh = el("div", {}, children);
  if (fresh.innerHTML !== element.innerHTML) element.replaceChildren(...fresh.childNodes);
}

// A tap often makes a button come or go, and the second half of a double tap would land amiss.
let pressed = null;
addEventListener(
  "click",
  (event) => {
    const button = event.target.closest("button");
    if (event.detail > 1 && pressed !== button) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      pressed = button;
    }
  },
  { capture: true },
);
