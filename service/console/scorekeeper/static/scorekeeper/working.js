// A round in detail: the hands as they were entered, each player's +/−, and the pairs behind them.

import { figure, fitFigures, netFigure, playerLabel } from "./labels.js";
import { el, given } from "./page.js";
import { _, basePoints, decimalsOf, specialName, term } from "./words.js";

export function outcome(table, round) {
  const players = table.players.filter((player) => Object.hasOwn(round.net, player));
  const cells = players.map((player) => {
    const net = el("dd", {}, netFigure(table, round.net[player]));
    return el("div", {}, el("dt", {}, playerLabel(table, player)), net);
  });
  return fitFigures(el("dl", { class: "outcome" }, cells));
}

export function working(table, round) {
  const isOne = table.terms.stake === 10 ** decimalsOf(table);
  const pairs = round.pairs.map((pair) => pairItem(table, round, pair));
  const note = _("Pairs are in points. Each point is worth {stake}.", { stake: basePoints(table) });
  return [
    outcome(table, round),
    !isOne && el("p", { class: "hint" }, note),
    el("ul", { class: "pairs" }, pairs),
  ];
}

/** `1·2·1`, for a round that has no points yet. */
export function handInBrief(table, hand) {
  const places = given.rows.map(
    (row) => `${hand.places?.[row] ?? "?"}${hand.bonus?.[row] ? "★" : ""}`,
  );
  return el("span", { class: "brief" }, markOf(table, hand) ?? places.join("·"));
}

export function handsTable(table, hands, title) {
  const line = (player) => {
    const mark = Object.hasOwn(hands, player) ? markOf(table, hands[player]) : _("Sits out");
    const cells = mark
      ? el("td", { colspan: given.rows.length }, mark)
      : given.rows.map((row) => rowCell(hands[player], row));
    return el("tr", {}, el("th", { scope: "row" }, playerLabel(table, player)), cells);
  };
  const rows = given.rows.map((row) => el("th", { scope: "col" }, term(row)));
  return el(
    "table",
    { class: "hands" },
    el("caption", {}, title),
    el("thead", {}, el("tr", {}, el("td", {}), rows)),
    el("tbody", {}, table.players.map(line)),
  );
}

function markOf({ terms }, { foul, special }) {
  return foul ? term("foul") : special && specialName(terms.rules, special);
}

/** A program may have posted the row's cards, in place of its place. */
function rowCell(hand, row) {
  const bonus = hand.bonus?.[row] && el("span", { class: "chip warn" }, term(hand.bonus[row]));
  return el("td", {}, `${hand.places?.[row] ?? hand[row]?.join(" ") ?? "–"}`, bonus);
}

/** Told from the winner's side, where the ledger tells it from the first player's. */
function pairItem(table, round, pair) {
  const { rules } = table.terms;
  const side = pair.points < 0 ? -1 : 1;
  const [winner, loser] = side > 0 ? pair.players : [...pair.players].reverse();
  const specials = new Map(Object.entries(round.specials));
  const who = (player) => {
    const special = specials.has(player) && specialName(rules, specials.get(player));
    const mark = round.fouls.includes(player) ? term("foul") : special;
    return [playerLabel(table, player), mark && el("span", { class: "chip" }, mark)];
  };
  const rows = pair.rows.map((points, index) =>
    el("span", {}, term(given.rows[index]), " ", figure(side * points)),
  );
  const overall =
    pair.overall && el("span", {}, _("Overall point"), " ", figure(side * pair.overall));
  const tembak = [
    pair.tembak !== null && [_("Tembak"), term(rules.tembak)],
    pair.semua && [_("Tembak semua"), `×${rules.tembak_semua_multiplier}`],
  ]
    .filter(Boolean)
    .map((words) => el("span", { class: "chip warn" }, words.join(" ")));
  const against = el("span", { class: "hint" }, _("against"));
  return el(
    "li",
    {},
    el("div", { class: "sides" }, who(winner), against, who(loser)),
    figure(side * pair.points),
    el("div", { class: "rows" }, rows, overall, el("span", { class: "rows" }, tembak)),
  );
}
