// A round as it is being entered: `{round, lines}`, with a line for each player, and `round` null
// for a new one. Lines are a list, since an object would reorder `12` and swallow `__proto__`.

import { given } from "./page.js";

// A line's mark is one of these, or SPECIAL and the special's name.
export const BY_ROWS = "rows";
export const FOUL = "foul";
export const SITS_OUT = "out";
export const SPECIAL = "special:";

export function blankDraft(players) {
  return { round: null, lines: players.map((player) => lineOf(player, {})) };
}

/** The draft that `eventOf` would turn back into these hands. */
export function draftOf(round, players, hands) {
  const playing = players.filter((player) => Object.hasOwn(hands, player));
  return { round, lines: playing.map((player) => lineOf(player, hands[player])) };
}

export function isBlank({ lines }) {
  const marks = (line) => Object.values({ ...line.places, ...line.bonus });
  return lines.every((line) => line.mark === BY_ROWS && marks(line).length === 0);
}

export function playing({ lines }) {
  return lines.filter((line) => line.mark !== SITS_OUT);
}

/** The lines that need places: a hand with no other to be compared with needs none. */
export function compared({ lines }) {
  const byRows = lines.filter((line) => line.mark === BY_ROWS);
  return byRows.length > 1 ? byRows : [];
}

export function missingPlaces(draft) {
  return compared(draft).flatMap((line) => given.rows.filter((row) => !line.places[row])).length;
}

/** Null until the draft is complete. */
export function eventOf(draft) {
  if (playing(draft).length < 2 || missingPlaces(draft)) return null;
  const hands = Object.fromEntries(playing(draft).map((line) => [line.player, handOf(line)]));
  const { round } = draft;
  return round ? { type: "amend_round", round, hands } : { type: "showdown", hands };
}

function lineOf(player, { foul, special, places = {}, bonus = {} }) {
  return { player, mark: foul ? FOUL : special ? SPECIAL + special : BY_ROWS, places, bonus };
}

function handOf({ mark, places, bonus }) {
  if (mark === FOUL) return { foul: true };
  if (mark !== BY_ROWS) return { special: mark.slice(SPECIAL.length) };
  return { places: Object.fromEntries(given.rows.map((row) => [row, places[row] ?? 1])), bonus };
}
