// What the server gave this page, and the means to build on it.

export const given = JSON.parse(byId("given").dataset.json);

export function byId(id) {
  return document.getElementById(id);
}

/** Strings among the children become text nodes, so a name is never read as markup. */
export function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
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
