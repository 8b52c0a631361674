// A game's page. It shows what the phone keeps, and each action adds a change to what waits.

import { startApp, sync } from "./app.js";
import { caption, showRounds, showStandings, waitingNote } from "./board.js";
import { offerEnd, offerRound, offerUndo } from "./changes.js";
import { changeOf, draftOf, slotOf } from "./draft.js";
import { draft, showEntry } from "./entry.js";
import { keepDrafts, readDrafts, watchDrafts } from "./memory.js";
import { showWarning } from "./notices.js";
import { catchUp, newKey, stamped } from "./outbox.js";
import { byId, gameAddress } from "./page.js";
import { sharePicture } from "./picture.js";
import { retryPreview } from "./preview.js";
import { showRules } from "./rules.js";
import { changeGame, readGame, watchGames } from "./store.js";
import { Table } from "./table.js";
import { showUnsaved } from "./unsaved.js";
import { adoptOldDrafts } from "./upgrade.js";
import { _ } from "./words.js";

const LATEST_ROUNDS = 10;
const EARLIER_ROUNDS = 50;

const id = new URLSearchParams(location.search).get("id");
let roundsInView = LATEST_ROUNDS;
// The game, the table that it will be once all that waits is stored, and the table so far.
let game, table, saved;

async function show() {
  const kept = await readGame(id);
  if (kept.movedTo) return follow(kept);
  [game, table] = [kept, Table.expected(kept)];
  byId("game").hidden = byId("held").hidden = !table.terms;
  if (!table.terms) return;
  saved = new Table(game.log.length ? game.log : game.waiting.slice(0, 1 + table.players.length));
  byId("caption").textContent = caption(table);
  showStandings(saved);
  showRounds(table, roundsInView, openRound);
  showRules(table);
  adoptOldDrafts(game);
  showUnsaved(game);
  showEntry(game, table);
  byId("end").hidden = byId("undo").hidden = !table.isOpen;
  byId("undo").disabled = !table.lastChange;
  byId("behind").textContent = waitingNote(game);
  byId("behind").hidden = !waitingNote(game);
  byId("loading").hidden = true;
}

async function follow(left) {
  const { movedTo } = left;
  keepDrafts(movedTo, readDrafts(left));
  keepDrafts(id, { next: null, edit: null });
  await changeGame(id, (stored) => delete stored.movedTo);
  location.replace(gameAddress(movedTo));
}

/** A change is queued once under its key, however many taps or tabs send it. */
async function send(...changes) {
  const queued = changes.map(stamped);
  byId("fields").disabled = true;
  try {
    await changeGame(id, ({ log, waiting }) => {
      const known = new Set([...log, ...waiting].map((change) => change.key));
      waiting.push(...queued.filter((change) => !known.has(change.key)));
    });
    const { next, edit } = readDrafts(game);
    const edited = table.rounds.get(edit?.round);
    const hasDeletedIt = edited?.isDeleted && edited.version === queued.at(-1).key;
    setDrafts({ next, edit: hasDeletedIt ? null : edit });
  } finally {
    byId("fields").disabled = false;
  }
  sync();
  scrollTo(0, 0);
  byId("standings-title").focus({ preventScroll: true });
}

function setDrafts(drafts) {
  keepDrafts(id, drafts);
  showEntry(game, table);
}

function openRound(key) {
  offerRound(table, table.rounds.get(key), { edit, send });
}

function edit({ key, version }) {
  // The sheet may have been open for a while.
  const round = table.rounds.get(key);
  const begun = readDrafts(game).edit;
  if (begun && begun.round !== key) {
    showWarning(_("Save or cancel the edit that you have begun first."));
  } else if (!begun) {
    setDrafts({ edit: { ...draftOf(round, table), key: newKey() } });
    const text = _("Round {round} has just been changed. This is how it now stands.", {
      round: round.number,
    });
    if (round.version !== version) showWarning(text);
  }
  byId("entry").scrollIntoView();
  byId("entry-title").focus({ preventScroll: true });
}

function end() {
  const base = table.baseOf({ type: "close" });
  offerEnd(Object.values(readDrafts(game)), (toSave) => {
    if (toSave.length === 0) setDrafts({ next: null, edit: null });
    send(...toSave.map(changeOf), { type: "close", base: toSave.at(-1)?.key ?? base });
  });
}

byId("entry").onsubmit = (event) => {
  event.preventDefault();
  if (!draft.round) roundsInView = LATEST_ROUNDS;
  send(changeOf(draft));
};
byId("discard").onclick = () => {
  setDrafts({ [slotOf(draft)]: null });
  byId("entry-title").focus();
};
byId("undo").onclick = () => offerUndo(table, send);
byId("end").onclick = end;
byId("share").onclick = () => sharePicture(saved, waitingNote(game));
byId("earlier").onclick = () => {
  roundsInView += EARLIER_ROUNDS;
  show();
};

if (!id) location.replace("/scorekeeper");
watchGames((changed) => changed === id && show());
watchDrafts(id, show);
await show();
startApp(async () => {
  await catchUp(id);
  retryPreview();
});
