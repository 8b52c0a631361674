// A conflict as a whole: all that waits on this phone, beside all that was saved meanwhile.
//
// It compares rounds, not changes. So an undo or a run of edits counts for what it comes to.

import { given } from "./page.js";
import { Table } from "./table.js";

/**
 * One line for each round that either side has touched: `{kind, mine, theirs, keeps}`.
 *
 *   same      both entered it. `keeps` is whether it counts a second time
 *   mine      only this phone entered it. `keeps` is whether it is saved
 *   theirs    only the ledger has it. `keeps` is whether it stays
 *   edit      this phone changed a stored round. `keeps` is whether the change is saved
 *   told      there is nothing to choose
 *
 * `keeps` is null where only a person can tell.
 */
export function compare(game) {
  const stored = new Table(game.log);
  const mine = roundsChangedBy(game.waiting, Table.expected(game));
  const edited = mine.filter(({ key }) => stored.rounds.has(key));
  const added = mine.filter((round) => !edited.includes(round) && !round.isDeleted);
  const news = unseen(game);
  const theirs = roundsChangedBy(news, stored).filter(
    ({ key }) => !edited.some((round) => round.key === key),
  );
  const lines = edited.map((round) => editLine(round, stored.rounds.get(round.key), game.waiting));
  let mayBeTwins = edited.some((round) => news.some(({ key }) => key === round.key));
  for (const round of theirs) {
    const isNew = news.some(({ key }) => key === round.key);
    const twin = isNew ? added.findIndex((each) => isSame(each, round)) : -1;
    if (twin >= 0) {
      lines.push({ kind: "same", mine: added.splice(twin, 1)[0], theirs: round, keeps: false });
    } else {
      const kind = isNew && !round.isDeleted ? "theirs" : "told";
      lines.push({ kind, theirs: round, keeps: true });
      mayBeTwins = true;
    }
  }
  lines.sort((a, b) => a.theirs.number - b.theirs.number);
  const keeps = mayBeTwins || lines.some((line) => line.keeps === null) ? null : true;
  return [...lines, ...added.map((round) => ({ kind: "mine", mine: round, keeps }))];
}

/** The changes that carry out what was chosen in each line. */
export function changesFor(lines) {
  return lines.flatMap(({ kind, mine, theirs, keeps }) => {
    if (kind === "theirs") return keeps ? [] : { type: "delete_round", round: theirs.key };
    if (kind === "told" || !keeps) return [];
    const { key, hands, isDeleted } = mine;
    if (kind !== "edit") return { type: "showdown", key, hands };
    return isDeleted
      ? { type: "delete_round", round: key }
      : { type: "amend_round", round: key, hands };
  });
}

/** The drafts, resting on rounds that are still there once the conflict is settled. */
export function draftsAfter(game, lines, { next, edit }) {
  const line = lines.find(({ mine }) => mine && mine.key === edit?.round);
  const stays = new Table(game.log).rounds.has(edit?.round) || line?.keeps;
  const round = stays ? edit.round : line?.theirs?.key;
  const firstRound = game.waiting.find(({ type }) => type === "showdown");
  return {
    next: next && firstRound ? { ...next, base: baseAfter(lines, firstRound, game.log) } : next,
    edit: round ? { ...edit, round } : null,
  };
}

/** The round being entered may be one of the ledger's that came after the last pair. */
function baseAfter(lines, firstRound, log) {
  const lastPair = lines.findLastIndex(({ kind }) => kind === "same");
  if (lines.slice(lastPair + 1).some(({ kind, keeps }) => kind === "theirs" && keeps)) {
    return lines[lastPair]?.theirs.key ?? firstRound.base;
  }
  return new Table([...log, ...changesFor(lines)]).baseOf({ type: "showdown" });
}

/** What the ledger had stored that the author of the waiting changes had not seen. */
function unseen({ log, waiting }) {
  const first = waiting.find(({ type }) => type === "showdown") ?? waiting[0];
  // Only this phone's own changes have a `base`.
  const since = log.slice(log.findIndex(({ key }) => key === first.base) + 1);
  return since.filter((change) => !("base" in change));
}

function roundsChangedBy(changes, table) {
  const keys = new Set(changes.map(({ key }) => key));
  return [...table.rounds.values()].filter(({ version }) => keys.has(version));
}

function editLine(mine, theirs, waiting) {
  if (isSame(mine, theirs)) return { kind: "told", mine, theirs, keeps: true };
  const hasSeenTheirs = waiting.some(
    ({ type, base }) => base === theirs.version && !["showdown", "close"].includes(type),
  );
  return { kind: "edit", mine, theirs, keeps: hasSeenTheirs || null };
}

function isSame(one, other) {
  if (one.isDeleted || other.isDeleted) return one.isDeleted === other.isDeleted;
  return meaningOf(one.hands) === meaningOf(other.hands);
}

/** Places count only by their order: 1, 1, 2 and 1, 1, 3 are the same. */
function meaningOf(hands) {
  const ahead = (hand, row) =>
    Object.values(hands).filter((other) => other.places?.[row] < hand.places?.[row]).length;
  const lines = Object.entries(hands).map(([player, hand]) => {
    const rows = given.rows.map((row) => [ahead(hand, row), hand.bonus?.[row], hand[row]]);
    return JSON.stringify([player, Boolean(hand.foul), hand.special, rows]);
  });
  return lines.sort().join();
}
