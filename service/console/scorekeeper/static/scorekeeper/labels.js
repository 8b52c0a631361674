// The two things that every part of a game's page shows: a name and a figure.

import { shortNames } from "./names.js";
import { el } from "./page.js";
import { decimalsOf, signed } from "./words.js";

/** For a narrow place. The style sheet shows the short name only where the whole does not fit. */
export function playerLabel(table, player) {
  const short = shortNames(table.players)[table.players.indexOf(player)];
  if (short === player) return fullLabel(table, player);
  const name = el("span", { class: "shortens" }, el("bdi", { "data-short": short }, player));
  return fullLabel(table, player, name);
}

export function fullLabel(table, player, name = el("bdi", {}, player)) {
  const attributes = { class: "player", "data-seat": table.players.indexOf(player), title: player };
  return el("span", attributes, name);
}

export function figure(value, decimals = 0) {
  const tone = value > 0 ? "gain" : value < 0 ? "loss" : "";
  return el("span", { class: `figure ${tone}` }, signed(value, decimals));
}

/** Points times the base points. */
export function netFigure(table, net) {
  return figure(net, decimalsOf(table));
}

/** Tells the style sheet the longest figure, so that all shrink alike to fit narrow columns. */
export function fitFigures(element) {
  const lengths = [...element.querySelectorAll(".figure")].map((each) => each.textContent.length);
  element.style.setProperty("--length", Math.max(1, ...lengths));
  return element;
}
