// Editing, deleting, undoing and ending: what each asks first.

import { changeOf, isBlank } from "./draft.js";
import { el } from "./page.js";
import { askFirst, openSheet } from "./sheet.js";
import { _ } from "./words.js";
import { handsTable, working } from "./working.js";

// Each question holds on to the `base` at which it was asked. If another phone moves the game on
// meanwhile, the answer is held back, where it might have replaced something unseen.

export function offerRound(table, round, { edit, send }) {
  const { key, number, version, hands, result, isDeleted } = round;
  const change = (type, fields) => () => send({ type, round: key, base: version, ...fields });
  const ofDeleted = [
    { label: _("Bring it back"), tone: "primary", run: change("amend_round", { hands }) },
  ];
  const ofCounted = [
    { label: _("Delete"), tone: "wary", run: change("delete_round") },
    { label: _("Edit"), tone: "primary", run: () => edit(round) },
  ];
  const note = isDeleted
    ? _("This round was deleted, and does not count.")
    : _("This round is waiting to be sent. Its points come with the ledger's answer.");
  const content = result && !isDeleted ? working(table, result) : el("p", { class: "hint" }, note);
  const actions = table.isOpen ? (isDeleted ? ofDeleted : ofCounted) : [];
  openSheet(
    _("Round {round}", { round: number }),
    [content, handsTable(table, hands, _("Places"))],
    actions,
  );
}

export function offerUndo(table, send) {
  const { key, type, before } = table.lastChange;
  const blanks = { round: before.number };
  let consequence = _("Round {round} will go back to how it was before the edit.", blanks);
  if (type === "delete_round")
    consequence = _("Round {round} will come back into the standings.", blanks);
  if (before.isDeleted)
    consequence = _("Round {round} will be taken out of the standings.", blanks);
  const run = () => send({ type: "undo", base: key });
  askFirst(_("Undo the last change?"), consequence, [{ label: _("Undo"), tone: "danger", run }]);
}

/** `end` is given the drafts to save first. */
export function offerEnd(drafts, end) {
  const unsaved = drafts.filter((draft) => draft && !isBlank(draft));
  const consequence = _("No round can be added or changed afterwards. The standings are kept.");
  const label = unsaved.length ? _("End without it") : _("End the game");
  const actions = [{ label, tone: "danger", run: () => end([]) }];
  if (unsaved.length && unsaved.every(changeOf)) {
    actions.push({ label: _("Save it and end"), tone: "primary", run: () => end(unsaved) });
  }
  const warning = unsaved.length > 0 && _("A round that you entered is not saved.");
  askFirst(_("End the game?"), consequence, actions, warning);
}
