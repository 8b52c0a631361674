// Messages, the game's terms and numbers, in the page's language.

import { given } from "./page.js";

const translations = new Map(Object.entries(given.translations));
const terms = new Map(Object.entries(given.terms));
const numbers = new Intl.NumberFormat(document.documentElement.lang);

export function _(english, blanks = {}) {
  return translated(english).replace(/\{(\w+)\}/g, (blank, name) => blanks[name]);
}

/** The ledger keeps a house's own special as `all_red`. */
export function term(code) {
  if (terms.has(code)) return translated(terms.get(code));
  const [first, ...rest] = code.replaceAll("_", " ");
  return first.toUpperCase() + rest.join("");
}

export function number(value) {
  return numbers.format(value);
}

export function signed(value) {
  return (value < 0 ? "−" : value > 0 ? "+" : "") + number(Math.abs(value));
}

function translated(english) {
  return translations.get(english) ?? english;
}
