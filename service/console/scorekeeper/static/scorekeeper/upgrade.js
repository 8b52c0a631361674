// Release 1.0.0 kept a game's drafts in another form, until the ledger had stored them.

import { keepDrafts } from "./memory.js";
import { newKey } from "./outbox.js";
import { Table } from "./table.js";

/** For a game that has been read. A save that was never answered comes back as its draft. */
export function adoptOldDrafts({ id, log }) {
  const old = JSON.parse(localStorage.getItem(`scorekeeper ${id}`));
  if (!old) return;
  const seen = new Table(log.slice(0, old.seen - 1));
  const round = [...seen.rounds.values()][old.edit?.round - 1];
  keepDrafts(id, {
    next: old.next && { ...old.next, key: newKey(), base: seen.baseOf({ type: "showdown" }) },
    edit: round && { ...old.edit, key: newKey(), round: round.key, base: round.version },
  });
  localStorage.removeItem(`scorekeeper ${id}`);
}
