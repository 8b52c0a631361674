// Messages, the game's terms, numbers and times, in the page's language.

import { given } from "./page.js";

const translations = new Map(Object.entries(given.translations));
const terms = new Map(Object.entries(given.terms));

export function _(english, blanks = {}) {
  return translated(english).replace(/\{(\w+)\}/g, (blank, name) => blanks[name]);
}

export function term(code) {
  return translated(terms.get(code));
}

/** A house's own special is as the house wrote it. With no spelling kept, `all_red` is `All red`. */
export function specialName(rules, code) {
  if (Object.hasOwn(rules.special_names ?? {}, code)) return rules.special_names[code];
  if (given.usualSpecials.includes(code)) return term(code);
  const [first, ...rest] = code.replaceAll("_", " ");
  return first.toUpperCase() + rest.join("");
}

export function number(value, decimals = 0) {
  const format = new Intl.NumberFormat(given.locale, { minimumFractionDigits: decimals });
  // Moving the point in the text is exact, where dividing is not.
  return format.format(`${value}e-${decimals}`);
}

export function signed(value, decimals = 0) {
  return (value < 0 ? "−" : value > 0 ? "+" : "") + number(Math.abs(value), decimals);
}

/** How many of the digits of a game's stake and totals come after the point. */
export function decimalsOf({ terms }) {
  return given.decimals[terms.currency] ?? 0;
}

export function basePoints(table) {
  return number(table.terms.stake, decimalsOf(table));
}

/** It never breaks across lines. */
export function basePointsNote(table) {
  return `${_("Base points")} ${basePoints(table)}`.replaceAll(" ", "\u00a0");
}

export function startOf({ terms }) {
  const began = new Date(terms.at);
  const day = began.toLocaleDateString(given.locale, { dateStyle: "medium" });
  return `${day}, ${began.toLocaleTimeString(given.locale, { timeStyle: "short" })}`;
}

function translated(english) {
  return translations.get(english) ?? english;
}
