// Editing, deleting, undoing and ending: what each asks first, and what it says once it is done.

import { askFirst, openSheet } from "./sheet.js";
import { _ } from "./words.js";
import { working } from "./working.js";

// Each question holds on to the `seq` at which it was asked. If another phone moves the game on
// meanwhile, the ledger refuses the answer, where it might have undone something unseen.

export function offerRound(table, round, { edit, send, isLocked }) {
  const seq = table.view.next_seq;
  const remove = () => send({ type: "delete_round", round: round.round }, seq);
  const actions = [
    { label: _("Delete"), tone: "wary", run: remove },
    { label: _("Edit"), tone: "primary", run: () => edit(round) },
  ];
  openSheet(_("Round {round}", round), working(table, round), isLocked ? [] : actions);
}

export function offerUndo(table, send) {
  const seq = table.view.next_seq;
  const { type, ruling } = table.lastChange;
  const consequence = {
    showdown: _("Round {round} will be taken out of the standings, for good.", ruling.result),
    amend_round: _("Round {round} will go back to how it was before the edit.", ruling.result),
    delete_round: _("Round {round} will come back into the standings.", ruling.result),
  }[type];
  askFirst(_("Undo the last change?"), consequence, _("Undo"), () => send({ type: "undo" }, seq));
}

export function offerEnd(table, send) {
  const seq = table.view.next_seq;
  const consequence = _("No round can be added or changed afterwards. The standings are kept.");
  askFirst(_("End the game?"), consequence, _("End the game"), () => send({ type: "close" }, seq));
}

export function newsOf(event, [round]) {
  if (event.type === "close") return _("The game has ended.");
  if (event.type === "undo") return _("The last change was undone.");
  if (event.type === "delete_round") return _("Round {round} deleted. Undo brings it back.", round);
  return _("Round {round} saved.", round);
}
