// The standings, and the list of rounds.

import { figure, fitFigures, playerLabel } from "./labels.js";
import { byId, el } from "./page.js";
import { _ } from "./words.js";

export function showStandings(table) {
  const lines = table.standings.map(({ player, net, rank }) =>
    el(
      "li",
      { class: rank === 1 && net > 0 && "leader" },
      el("span", { class: "rank" }, `${rank}`),
      playerLabel(table, player),
      figure(net),
    ),
  );
  byId("ranking").replaceChildren(...lines);
  byId("standings-note").textContent = progress(table);
}

/** A deleted round keeps its number, so the table's count of rounds would overstate. */
export function progress(table) {
  if (!table.isOpen) return _("Final standings");
  const latest = table.rounds.find((round) => round.outcome === "scored");
  return latest ? _("After round {round}", latest) : "";
}

export function showRounds(table, open) {
  const { players, rounds } = table;
  const names = players.map((player) => el("th", { scope: "col" }, playerLabel(table, player)));
  const corner = el("th", { scope: "col" }, el("span", { class: "unseen" }, _("Rounds")));
  byId("rounds").replaceChildren(
    el("thead", {}, el("tr", {}, corner, names)),
    el(
      "tbody",
      {},
      rounds.map((round) => roundRow(players, round, open)),
    ),
  );
  fitFigures(byId("rounds"));
  byId("rounds").hidden = rounds.length === 0;
  byId("no-rounds").hidden = rounds.length > 0;
  byId("history-hint").hidden = rounds.length === 0 || !table.isOpen;
  byId("earlier").hidden = !table.hasEarlierRounds;
}

function roundRow(players, round, open) {
  const number = `${round.round}`;
  if (round.outcome === "deleted") {
    const deleted = el("td", { colspan: players.length }, _("Deleted"));
    return el("tr", { class: "deleted" }, el("th", { scope: "row" }, number), deleted);
  }
  const cells = players.map((player) =>
    el("td", {}, el("div", {}, Object.hasOwn(round.net, player) ? figure(round.net[player]) : "–")),
  );
  const button = el("button", { "aria-label": _("Round {round}", round) }, number);
  return el("tr", { onclick: () => open(round) }, el("th", { scope: "row" }, button), cells);
}
