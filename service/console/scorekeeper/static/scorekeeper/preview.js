// Each player's +/− for the draft, which the ledger works out in a dry run.

import { Problem, post } from "./api.js";
import { sync } from "./app.js";
import { changeOf, missingPlaces, playing } from "./draft.js";
import { byId, el } from "./page.js";
import { openSheet } from "./sheet.js";
import { _ } from "./words.js";
import { outcome, working } from "./working.js";

let asked = null;
let retry = () => {};

/** An answer that a later tap has overtaken is dropped. */
export async function showPreview(game, table, draft, isRetry = false) {
  const change = changeOf(draft);
  const question = JSON.stringify([draft, game.log.length, game.waiting.length]);
  if (question === asked) return;
  [asked, retry] = [question, () => {}];
  byId("explain").disabled = true;
  if (!change) return say(whatIsMissing(draft));
  const later = _("You can save now. The points come when the round is sent.");
  // A dry run would clash with a waiting change, if that has in fact been stored.
  if (game.waiting.length) return say(later);
  say(_("Counting…"));
  try {
    const reply = await post(game.id, [table.eventOf(change)], game.log.length + 1, {
      dry_run: true,
    });
    if (question === asked) show(table, reply.rounds[0]);
  } catch (problem) {
    if (!(problem instanceof Problem)) throw problem;
    if (question !== asked) return;
    say(later);
    retry = () => {
      asked = null;
      showPreview(game, table, draft, true);
    };
    if (problem.code === "seq_conflict" && !isRetry) sync();
  }
}

/** For when the ledger is in reach again. */
export function retryPreview() {
  retry();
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
