// The two things that every part of a game's page shows: a name and a figure.

import { el } from "./page.js";
import { signed } from "./words.js";

/** With the seat's colour, which tells apart two long names that are cut short alike. */
export function playerLabel(table, player) {
  const attributes = { class: "player", "data-seat": table.players.indexOf(player), title: player };
  return el("span", attributes, el("bdi", {}, player));
}

export function figure(value) {
  const tone = value > 0 ? "gain" : value < 0 ? "loss" : "";
  return el("span", { class: `figure ${tone}` }, signed(value));
}

/** Tells the style sheet the longest figure, so that all shrink alike to fit narrow columns. */
export function fitFigures(element) {
  const lengths = [...element.querySelectorAll(".figure")].map((each) => each.textContent.length);
  element.style.setProperty("--length", Math.max(1, ...lengths));
  return element;
}
