// A round's result as the ledger gave it: each player's +/−, and the pairs behind them.

import { figure, fitFigures, playerLabel } from "./labels.js";
import { el, given } from "./page.js";
import { _, number, term } from "./words.js";

export function outcome(table, round) {
  const players = table.players.filter((player) => Object.hasOwn(round.net, player));
  const cells = players.map((player) => {
    const net = el("dd", {}, figure(round.net[player]));
    return el("div", {}, el("dt", {}, playerLabel(table, player)), net);
  });
  return fitFigures(el("dl", { class: "outcome" }, cells));
}

export function working(table, round) {
  const { stake } = table.view;
  const pairs = round.pairs.map((pair) => pairItem(table, round, pair));
  const note = _("Pairs are in points. Each point is worth {stake}.", { stake: number(stake) });
  return [
    outcome(table, round),
    stake > 1 && el("p", { class: "hint" }, note),
    el("ul", { class: "pairs" }, pairs),
  ];
}

/** Told from the winner's side, where the ledger tells it from the first player's. */
function pairItem(table, round, pair) {
  const side = pair.points < 0 ? -1 : 1;
  const [winner, loser] = side > 0 ? pair.players : [...pair.players].reverse();
  const specials = new Map(Object.entries(round.specials));
  const who = (player) => {
    const mark = round.fouls.includes(player) ? "foul" : specials.get(player);
    return [playerLabel(table, player), mark && el("span", { class: "chip" }, term(mark))];
  };
  const rows = pair.rows.map((points, index) =>
    el("span", {}, term(given.rows[index]), " ", figure(side * points)),
  );
  const tembak = [
    pair.tembak !== null && [_("Tembak"), term(table.view.rules.tembak)],
    pair.semua && [_("Tembak semua"), `×${table.view.rules.tembak_semua_multiplier}`],
  ]
    .filter(Boolean)
    .map((words) => el("span", { class: "chip warn" }, words.join(" ")));
  const against = el("span", { class: "hint" }, _("against"));
  return el(
    "li",
    {},
    el("div", { class: "sides" }, who(winner), against, who(loser)),
    figure(side * pair.points),
    el("div", { class: "rows" }, rows, el("span", { class: "rows" }, tembak)),
  );
}
