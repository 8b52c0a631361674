// From the new game's form to its players, and the terms on which its table opens.

import { plainName } from "./names.js";
import { given } from "./page.js";
import { _, number } from "./words.js";

export class Mistake extends Error {
  constructor(input, message) {
    super(message);
    this.input = input;
  }
}

export function opening(form) {
  return { game: "capsa", score_only: true, ...stake(form.elements.stake), rules: rules(form) };
}

export function players(form) {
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
    overall_point: form.elements.overall_point.checked,
    bonuses: bonuses(form),
    ...specials(form),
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
  const names = new Map();
  for (const line of form.querySelectorAll(".own")) {
    const [input, worth] = line.querySelectorAll("input");
    // As the ledger will read it, so that `Six Pairs` is seen to be there already.
    const words = nameIn(input).toLowerCase().normalize().split(/[ -]/).filter(Boolean);
    const name = notTooLong(input, words.join("_"));
    if (!name && !worth.value.trim()) continue;
    if (!name) throw new Mistake(input, _("Give this hand a name."));
    if (Number.isInteger(points.get(name))) {
      throw new Mistake(input, _("That hand is already in the list."));
    }
    points.set(name, figure(worth));
    names.set(name, nameIn(input).replaceAll("\u2215", "/"));
  }
  const special_names = names.size ? Object.fromEntries(names) : undefined;
  return { specials: Object.fromEntries(points), special_names };
}

function nameIn(input) {
  return notTooLong(input, plainName(input.value));
}

function notTooLong(input, name) {
  if ([...name].length <= given.limits.id) return name;
  throw new Mistake(input, _("Shorten this to {most} characters.", { most: given.limits.id }));
}

/** The ledger counts in whole units, so 0.50 is a stake of 50 in a currency that has hundredths. */
function stake(input) {
  // Three digits after the mark are refused: see `figure`.
  const [, whole, fraction = ""] = /^(\d*)(?:[.,](\d\d?))?$/.exec(textIn(input)) ?? [];
  const isWhole = Number(fraction) === 0;
  const stake = Number(isWhole ? whole : whole + fraction.padEnd(2, "0"));
  if (1 <= stake && stake <= given.limits.stake) {
    return isWhole ? { stake } : { stake, currency: given.hundredths };
  }
  const examples = { half: number(50, 2), most: number(given.limits.stake) };
  throw new Mistake(
    input,
    _(
      "Enter a number such as {half} or 1000, with no mark between thousands, up to {most}.",
      examples,
    ),
  );
}

/** Digits only: `1.000` is one in English and a thousand in Vietnamese. An empty box is null. */
function figure(input) {
  const text = textIn(input);
  if (!text && !input.required) return null;
  const [value, least, most] = [text, input.dataset.least, input.dataset.most].map(Number);
  if (/^\d+$/.test(text) && least <= value && value <= most) return value;
  const range = { least, most: number(most) };
  throw new Mistake(
    input,
    _("Enter a whole number from {least} to {most}, in digits only.", range),
  );
}

function textIn(input) {
  return input.value.normalize("NFKC").trim();
}

function named(form, group) {
  return [...form.querySelectorAll(`input[name^='${group}.']`)];
}
