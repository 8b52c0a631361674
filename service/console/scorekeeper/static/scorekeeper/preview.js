// Each player's +/− for the draft, which the ledger works out in a dry run.

import { numbered, post } from "./api.js";
import { eventOf, missingPlaces, playing } from "./draft.js";
import { byId, el } from "./page.js";
import { openSheet } from "./sheet.js";
import { _ } from "./words.js";
import { outcome, working } from "./working.js";

let latest = 0;

/** Rejects if the ledger does. An answer that a later tap has overtaken is dropped. */
export async function showPreview(table, draft) {
  const turn = ++latest;
  const event = eventOf(draft);
  byId("explain").disabled = true;
  if (!event) return say(whatIsMissing(draft));
  say(_("Counting…"));
  try {
    const reply = await post(table.id, numbered([event], table.view.next_seq), { dry_run: true });
    if (turn === latest) show(table, reply.rounds[0]);
  } catch (problem) {
    if (turn !== latest) return;
    say(_("The points cannot be shown just now."));
    throw problem;
  }
}

function whatIsMissing(draft) {
  if (playing(draft).length < 2) return _("A round needs at least two players.");
  return _("Places still to tap: {count}", { count: missingPlaces(draft) });
}

function say(text) {
  byId("preview").replaceChildren(el("p", { class: "hint" }, text));
}

function show(table, round) {
  byId("preview").replaceChildren(outcome(table, round));
  byId("explain").disabled = false;
  byId("explain").onclick = () => openSheet(_("Round {round}", round), working(table, round));
}
