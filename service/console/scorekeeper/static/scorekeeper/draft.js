// A round as it is being entered: `{key, round, base, lines}`, with a line for each player, and
// `round` null for a new one. It has a `key` and a `base` from the first tap. Lines are a list,
// since an object would reorder `12` and swallow `__proto__`.

import { given } from "./page.js";

// A line's mark is one of these, or SPECIAL and the special's name.
export const BY_ROWS = "rows";
export const FOUL = "foul";
export const SITS_OUT = "out";
export const SPECIAL = "special:";

export function blankDraft(players) {
  return { round: null, lines: players.map((player) => lineOf(player, {})) };
}

/** The draft that `changeOf` would turn back into this round's hands. */
export function draftOf({ key, version, hands }, { players, seated }) {
  const lines = players
    .filter((player) => Object.hasOwn(hands, player) || seated.has(player))
    .map((player) => lineOf(player, Object.hasOwn(hands, player) ? hands[player] : { out: true }));
  return structuredClone({ round: key, base: version, lines });
}

export function slotOf(draft) {
  return draft.round ? "edit" : "next";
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
export function changeOf(draft) {
  if (playing(draft).length < 2 || missingPlaces(draft)) return null;
  const { key, round, base } = draft;
  return { key, type: round ? "amend_round" : "showdown", round, base, hands: handsOf(draft) };
}

export function handsOf(draft) {
  const isAlone = compared(draft).length === 0;
  return Object.fromEntries(playing(draft).map((line) => [line.player, handOf(line, isAlone)]));
}

function lineOf(player, { out, foul, special, places = {}, bonus = {} }) {
  const mark = out ? SITS_OUT : foul ? FOUL : special ? SPECIAL + special : BY_ROWS;
  return { player, mark, places, bonus };
}

function handOf({ mark, places, bonus }, isAlone) {
  if (mark === FOUL) return { foul: true };
  if (mark !== BY_ROWS) return { special: mark.slice(SPECIAL.length) };
  const first = isAlone && Object.fromEntries(given.rows.map((row) => [row, 1]));
  return { places: { ...first, ...places }, bonus };
}
