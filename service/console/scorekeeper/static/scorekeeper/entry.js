// The round being entered: its draft, which is kept at every tap, and the controls around it.

import { blankDraft, changeOf, slotOf } from "./draft.js";
import { keepDrafts, readDrafts } from "./memory.js";
import { newKey } from "./outbox.js";
import { byId } from "./page.js";
import { showPreview } from "./preview.js";
import { showRoundForm } from "./round_form.js";
import { _ } from "./words.js";

/** The draft that is on the screen. */
export let draft = null;
let game, table;

/** `expected` is the table as it will be once all that waits is stored. */
export function showEntry(stored, expected) {
  [game, table] = [stored, expected];
  const { edit, next } = readDrafts(game);
  const kept = edit ?? next ?? blankDraft([...table.seated]);
  if (JSON.stringify(kept) !== JSON.stringify(draft)) {
    draft = kept;
    showRoundForm(table, draft, keep);
  }
  showControls();
}

function keep() {
  if (!draft.key) Object.assign(draft, { key: newKey(), base: table.baseOf({ type: "showdown" }) });
  keepDrafts(game.id, { [slotOf(draft)]: draft });
  showControls();
}

function showControls() {
  const round = table.rounds.get(draft.round)?.number ?? table.rounds.size + 1;
  const title = draft.round ? _("Editing round {round}", { round }) : _("Round {round}", { round });
  const base = table.baseOf(draft.round ? draft : { type: "showdown" });
  byId("entry").hidden = !table.isOpen;
  byId("entry").classList.toggle("editing", Boolean(draft.round));
  byId("entry-title").textContent = title;
  byId("overtaken").hidden = !draft.key || draft.base === base;
  byId("discard").textContent = draft.round ? _("Cancel") : _("Clear");
  byId("discard").disabled = !draft.key;
  byId("save").textContent = _("Save round {round}", { round });
  byId("save").disabled = !changeOf(draft);
  if (table.isOpen) showPreview(game, table, draft);
}
