// What the ledger has not stored: the list of waiting changes, and whatever needs a decision.

import { conflictForm } from "./conflict_form.js";
import { goOnInNewGame } from "./continuing.js";
import { handsOf, isBlank, slotOf } from "./draft.js";
import { keepDrafts, readDrafts } from "./memory.js";
import { isHeld } from "./outbox.js";
import { byId, el, fill } from "./page.js";
import { Table } from "./table.js";
import { _ } from "./words.js";
import { handsTable } from "./working.js";

export function showUnsaved(game) {
  const table = new Table(game.log);
  const decision = isHeld(game) ? conflictForm(game) : strandedDraft(game, table);
  fill(byId("held"), decision);
  byId("held").hidden = !decision;
  const lines = game.waiting.map((change) => {
    const title = titleOf(table, change);
    table.apply(change);
    return title && el("li", {}, title);
  });
  fill(byId("queue"), lines);
  byId("waiting").hidden = lines.length === 0;
}

function titleOf(table, { type, round: key }) {
  const round = table.rounds.get(key)?.number ?? table.rounds.size + 1;
  return {
    open: _("The start of the game"),
    showdown: _("Round {round}", { round }),
    amend_round: _("Edit of round {round}", { round }),
    delete_round: _("Deletion of round {round}", { round }),
    undo: _("Undo"),
    close: _("The end of the game"),
  }[type];
}

function strandedDraft(game, table) {
  const drafts = readDrafts(game);
  const draft = drafts.edit ?? drafts.next;
  if (table.isOpen || !draft || isBlank(draft)) return null;
  const discard = () => {
    keepDrafts(game.id, { [slotOf(draft)]: null });
    showUnsaved(game);
  };
  const isAsShown = ({ movedTo }) => !movedTo;
  const keep = () => goOnInNewGame(game.id, new Table(game.log), { drafts, isAsShown });
  return [
    el("h2", { "data-key": draft.key }, _("Not saved")),
    el("p", {}, _("Another phone has ended this game.")),
    handsTable(table, handsOf(draft), _("On this phone")),
    el(
      "div",
      { class: "actions" },
      el("button", { class: "wary", onclick: discard }, _("Discard mine")),
      el("button", { class: "primary", onclick: keep }, _("Go on in a copy")),
    ),
  ];
}
