// From the new game's form to the events that open its table.

import { given } from "./page.js";
import { _, number } from "./words.js";

export class Mistake extends Error {
  constructor(input, message) {
    super(message);
    this.input = input;
  }
}

export function openingEvents(form) {
  const joins = players(form).map((player) => ({ type: "join", player }));
  const stake = figure(form.elements.stake);
  return [{ type: "open", game: "capsa", score_only: true, stake, rules: rules(form) }, ...joins];
}

function players(form) {
  const inputs = named(form, "player");
  const names = [];
  for (const input of inputs) {
    const name = nameIn(input);
    if (names.includes(name)) throw new Mistake(input, _("That name is taken. Add an initial."));
    if (name) names.push(name);
  }
  if (names.length < 2) {
    const blank = inputs.find((input) => !nameIn(input));
    throw new Mistake(blank, _("Enter at least two names."));
  }
  return names;
}

function rules(form) {
  const { tembak, tembak_semua, tembak_semua_multiplier, foul_is_tembak, wheel } = form.elements;
  const semua = tembak_semua.checked && tembak.value !== "off";
  return {
    tembak: tembak.value,
    tembak_semua: semua,
    tembak_semua_multiplier: semua ? figure(tembak_semua_multiplier) : undefined,
    foul_is_tembak: foul_is_tembak.checked,
    bonuses: bonuses(form),
    specials: specials(form),
    wheel: wheel.value,
  };
}

function bonuses(form) {
  const byKind = {};
  for (const input of named(form, "bonus")) {
    const [, kind, row] = input.name.split(".");
    byKind[kind] = { ...byKind[kind], [row]: figure(input) };
  }
  return byKind;
}

function specials(form) {
  const points = new Map(
    named(form, "special").map((box) => [box.name.split(".")[1], figure(box)]),
  );
  for (const line of form.querySelectorAll(".own")) {
    const [input, worth] = line.querySelectorAll("input");
    // As the ledger will read it, so that `Six Pairs` is seen to be there already.
    const name = nameIn(input).toLowerCase().split(/[ -]/).filter(Boolean).join("_");
    if (!name && !worth.value.trim()) continue;
    if (!name) throw new Mistake(input, _("Give this hand a name."));
    if (Number.isInteger(points.get(name))) {
      throw new Mistake(input, _("That hand is already in the list."));
    }
    points.set(name, figure(worth));
  }
  return Object.fromEntries(points);
}

/** An id cannot have `/`, but Malaysian names do (Ravi a/l Kumar), so its lookalike stands in. */
function nameIn(input) {
  const spaced = input.value.normalize().replace(/[\s\p{Cc}]+/gu, " ");
  const name = spaced.trim().replaceAll("/", "\u2215");
  if ([...name].length > given.limits.id) {
    throw new Mistake(input, _("Shorten this to {most} characters.", { most: given.limits.id }));
  }
  return name;
}

/** Digits only: `1.000` is one in English and a thousand in Vietnamese. An empty box is null. */
function figure(input) {
  const text = input.value.normalize("NFKC").trim();
  if (!text && !input.required) return null;
  const [value, least, most] = [text, input.dataset.least, input.dataset.most].map(Number);
  if (/^\d+$/.test(text) && least <= value && value <= most) return value;
  const range = { least, most: number(most) };
  throw new Mistake(
    input,
    _("Enter a whole number from {least} to {most}, in digits only.", range),
  );
}

function named(form, group) {
  return [...form.querySelectorAll(`input[name^='${group}.']`)];
}
