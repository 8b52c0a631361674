// The standings, and the list of rounds.

import { fitFigures, fullLabel, netFigure, playerLabel } from "./labels.js";
import { byId, el, fill } from "./page.js";
import { _, basePointsNote, startOf } from "./words.js";
import { handInBrief } from "./working.js";

/** `table` is what the ledger has stored. */
export function showStandings(table) {
  const lines = table.standings.map(({ player, net, rank }) =>
    el(
      "li",
      { class: rank === 1 && net > 0 && "leader" },
      el("span", { class: "rank" }, `${rank}`),
      fullLabel(table, player),
      netFigure(table, net),
    ),
  );
  fill(byId("ranking"), lines);
  byId("standings-note").textContent = progress(table);
}

export function caption(table) {
  return `${startOf(table)} · ${basePointsNote(table)}`;
}

/** A deleted round keeps its number, so the count of rounds would overstate. */
export function progress(table) {
  if (!table.isOpen) return _("Final standings");
  const latest = table.counted.at(-1);
  return latest ? _("After round {round}", { round: latest.number }) : "";
}

/** Wherever standings are shown, since they are only what the ledger has stored. */
export function waitingNote({ waiting }) {
  const count = waiting.filter(({ type }) => type === "showdown").length;
  if (count) return _("Rounds waiting, not counted yet: {count}", { count });
  const changesPoints = ({ type, round }) => round || type === "undo";
  return waiting.some(changesPoints) ? _("Changes that are waiting are not counted yet.") : "";
}

/** The latest `count` of them. `open` is given the key of one that is tapped. */
export function showRounds(table, count, open) {
  const rounds = [...table.rounds.values()].reverse().slice(0, count);
  const names = table.players.map((name) => el("th", { scope: "col" }, playerLabel(table, name)));
  const corner = el("th", { scope: "col" }, el("span", { class: "unseen" }, _("Rounds")));
  const rows = rounds.map((round) => roundRow(table, round, open));
  fill(byId("rounds"), el("thead", {}, el("tr", {}, corner, names)), el("tbody", {}, rows));
  fitFigures(byId("rounds"));
  byId("rounds").hidden = rounds.length === 0;
  byId("no-rounds").hidden = rounds.length > 0;
  byId("no-rounds").textContent = table.isOpen
    ? _("No rounds yet. Each one that you save is listed here.")
    : _("No rounds were played.");
  byId("history-hint").hidden = rounds.length === 0 || !table.isOpen;
  byId("earlier").hidden = rounds.length === table.rounds.size;
}

function roundRow(table, { key, number, hands, result, isDeleted }, open) {
  const share = (player) => {
    if (!Object.hasOwn(hands, player)) return "–";
    return result ? netFigure(table, result.net[player]) : handInBrief(table, hands[player]);
  };
  const cells = isDeleted
    ? el("td", { colspan: table.players.length }, _("Deleted"))
    : table.players.map((player) => el("td", {}, el("div", {}, share(player))));
  const button = el("button", { "aria-label": _("Round {round}", { round: number }) }, `${number}`);
  const state = isDeleted ? "deleted" : !result && "waiting";
  const attributes = { class: state, "data-key": key, onclick: () => open(key) };
  return el("tr", attributes, el("th", { scope: "row" }, button), cells);
}
