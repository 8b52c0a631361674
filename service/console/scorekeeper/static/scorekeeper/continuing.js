// Going on in a new game, when the ledger can take no more for the old one.

import { keepDrafts } from "./memory.js";
import { plainName } from "./names.js";
import { freeId, inTurn, newKey } from "./outbox.js";
import { moveGame } from "./store.js";
import { Table } from "./table.js";

/** The new game has the table's terms, players and rounds, and then the changes in `end`. */
export async function goOnInNewGame(id, table, { drafts, end = [], isAsShown }) {
  const { at, ...terms } = table.terms;
  const names = namesFor(table.players);
  const keys = new Map(table.counted.map(({ key }) => [key, newKey()]));
  const renamed = (hands) =>
    Object.fromEntries(Object.entries(hands).map(([player, hand]) => [names.get(player), hand]));
  const waiting = inTurn(new Table(), [
    { type: "open", at, opening: { ...terms, game: "capsa", score_only: true } },
    ...[...names.values()].map((player) => ({ type: "join", player })),
    ...table.counted.map(({ key, hands }) => ({
      type: "showdown",
      key: keys.get(key),
      hands: renamed(hands),
    })),
    ...end,
  ]);
  const moved = (draft, round, base) => {
    const lines = draft.lines.map((line) => ({ ...line, player: names.get(line.player) }));
    return { ...draft, round, base, lines };
  };
  const { next, edit } = drafts;
  const edited = keys.get(edit?.round);
  await moveGame(id, await freeId(), (game) => {
    if (!isAsShown(game)) return [];
    keepDrafts(id, {
      next: next && moved(next, null, [...keys.values()].at(-1) ?? null),
      edit: edited && moved(edit, edited, edited),
    });
    return waiting;
  });
}

/** A name that the ledger refused loses what cannot be seen, and stays apart from the others. */
function namesFor(players) {
  const plain = players.map(plainName);
  const isOwn = (name, seat) => name && plain.indexOf(name) === seat;
  const names = plain.map((name, seat) =>
    isOwn(name, seat) ? name : `${name} ${seat + 1}`.trim(),
  );
  return new Map(players.map((player, seat) => [player, names[seat]]));
}
