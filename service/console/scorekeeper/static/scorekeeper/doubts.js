// Bonuses that contradict the places. They are only pointed out: the people at the table decide.

import { compared } from "./draft.js";
import { given } from "./page.js";
import { bonusesIn } from "./rules.js";
import { _, term } from "./words.js";

/** What looks wrong in a row, or nothing. */
export function doubtAbout(rules, draft, row) {
  const lines = compared(draft).filter((line) => line.places[row]);
  for (const line of lines.filter((each) => each.bonus[row])) {
    const rival = lines.find(
      (other) =>
        other.places[row] <= line.places[row] &&
        bestOf(rules, other, row) < rankOf(line.bonus[row]),
    );
    if (!rival) continue;
    const blanks = { player: line.player, hand: term(line.bonus[row]), rival: rival.player };
    return _(
      "{player} has {hand}, but is not placed above {rival}. Check the places and the stars.",
      blanks,
    );
  }
  return "";
}

/** With no star, a hand may still be any kind for which the house pays nothing in that row. */
function bestOf(rules, line, row) {
  if (line.bonus[row]) return rankOf(line.bonus[row]);
  const paid = new Map(bonusesIn(rules, row));
  const possible = row === "front" ? given.frontKinds : given.kinds;
  return Math.max(...possible.filter((kind) => !paid.has(kind)).map(rankOf));
}

function rankOf(kind) {
  return given.kinds.indexOf(kind);
}
