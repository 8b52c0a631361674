// The rules that a game was opened with.

import { byId, el, fill, given } from "./page.js";
import { _, basePoints, number, specialName, term } from "./words.js";

export function showRules(table) {
  const { rules } = table.terms;
  const yesOrNo = (value) => (value ? _("Yes") : _("No"));
  const semua = rules.tembak_semua ? `×${rules.tembak_semua_multiplier}` : term("off");
  const ofTembak = [
    [_("A foul counts as tembak"), yesOrNo(rules.foul_is_tembak)],
    [_("Tembak semua"), semua],
  ];
  const facts = [
    [_("Base points"), basePoints(table)],
    [_("Tembak"), term(rules.tembak)],
    ...(rules.tembak === "off" ? [] : ofTembak),
    [_("Overall point"), yesOrNo(rules.overall_point)],
    [_("The straight A-2-3-4-5"), term(rules.wheel)],
    ...given.rows.flatMap((row) =>
      bonusesIn(rules, row).map(([kind, points]) => [
        `${term(kind)} · ${term(row)}`,
        number(points),
      ]),
    ),
    ...specialsOf(rules).map(([code, points]) => [specialName(rules, code), number(points)]),
  ];
  const lines = facts.map(([name, value]) =>
    el("div", {}, el("dt", {}, name), el("dd", {}, value)),
  );
  fill(byId("facts"), lines);
}

/** Each is a kind of hand and its points, weakest first. */
export function bonusesIn(rules, row) {
  const bonuses = given.kinds.map((kind) => [kind, rules.bonuses[kind]?.[row]]);
  return bonuses.filter(([, points]) => Number.isInteger(points));
}

export function specialsOf(rules) {
  return Object.entries(rules.specials).filter(([, points]) => points !== null);
}
