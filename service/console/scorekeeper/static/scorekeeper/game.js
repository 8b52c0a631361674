// A game's page: it joins the table, the phone's drafts and the outbox to what is on the screen.

import { Problem, numbered } from "./api.js";
import { showRounds, showStandings } from "./board.js";
import { newsOf, offerEnd, offerRound, offerUndo } from "./changes.js";
import { blankDraft, draftOf, eventOf, isBlank } from "./draft.js";
import { Memory } from "./memory.js";
import { connectionIsBack, showNews, showProblem, showWarning } from "./notices.js";
import { Outbox } from "./outbox.js";
import { byId, given } from "./page.js";
import { sharePicture } from "./picture.js";
import { showPreview } from "./preview.js";
import { showRoundForm } from "./round_form.js";
import { Table } from "./table.js";
import { _ } from "./words.js";

const LOOK_EVERY_MS = 5000;

const table = new Table(given.table);
// `next` is the new round's draft, which waits while an `edit` is on the screen. `seen` is the
// table's `next_seq` as this phone last knew it.
const memory = new Memory(given.table);
const outbox = new Outbox(memory, { stored, refused, changed: showControls });
let draft = null;
let isPreviewOwed = false;

async function stored({ events: [event] }, reply) {
  memory.update({ seen: reply.next_seq });
  showNews(newsOf(event, reply.rounds));
  await refresh(event.type === "showdown");
  if (!table.view) return;
  showDraft();
  scrollTo(0, 0);
  byId("standings-title").focus({ preventScroll: true });
}

async function refused(write, problem) {
  await refresh();
  if (problem.code !== "seq_conflict") return showProblem(problem);
  showWarning(
    _("Not saved: another phone changed this game first. Check the rounds, then try again."),
  );
}

async function refresh(latestOnly) {
  try {
    const hasChanged = await table.refresh(latestOnly);
    connectionIsBack();
    if (hasChanged) showTable();
    else if (isPreviewOwed) preview();
  } catch (problem) {
    complain(problem);
  }
}

function complain(problem) {
  if (!(problem instanceof Problem)) throw problem;
  // The outbox has its own say about a write that is waiting.
  if (!memory.read().pending) showProblem(problem);
}

function showTable() {
  showStandings(table);
  showRounds(table, openRound);
  showDraft();
  byId("loading").hidden = true;
  byId("game").hidden = false;
  const { seen, pending } = memory.read();
  if (pending) return;
  memory.update({ seen: table.view.next_seq });
  if (seen < table.view.next_seq && !isBlank(draft)) {
    showWarning(_("Another phone has changed this game. Check the rounds before you save yours."));
  }
}

function showDraft() {
  const { edit, next } = memory.read();
  const wanted = edit ?? next ?? blankDraft(table.seated);
  if (JSON.stringify(wanted) !== JSON.stringify(draft)) {
    draft = wanted;
    showRoundForm(table, draft, () => {
      memory.update({ [slot()]: draft });
      showControls();
      preview();
    });
  }
  showControls();
  preview();
}

function slot() {
  return draft.round ? "edit" : "next";
}

function showControls() {
  if (!draft) return;
  const { isBusy } = outbox;
  const round = draft.round ?? table.view.rounds + 1;
  const title = draft.round ? _("Editing round {round}", draft) : _("Round {round}", { round });
  byId("entry").hidden = byId("end").hidden = byId("undo").hidden = !table.isOpen;
  byId("entry").classList.toggle("editing", Boolean(draft.round));
  byId("entry-title").textContent = title;
  byId("fields").disabled = byId("end").disabled = isBusy;
  byId("undo").disabled = isBusy || !table.lastChange;
  byId("discard").textContent = draft.round ? _("Cancel") : _("Clear");
  byId("discard").disabled = !draft.round && isBlank(draft);
  byId("save").textContent = isBusy ? _("Saving…") : _("Save round {round}", { round });
  byId("save").disabled = !eventOf(draft);
}

async function preview() {
  isPreviewOwed = false;
  // A dry run would clash with the waiting write, if that has in fact been stored.
  if (!table.isOpen || memory.read().pending) return;
  try {
    await showPreview(table, draft);
  } catch (problem) {
    isPreviewOwed = problem.isUnanswered;
    if (problem.code === "seq_conflict") refresh();
    else complain(problem);
  }
}

function send(event, seq, spends) {
  outbox.send({ table: table.id, events: numbered([event], seq), spends });
}

function openRound(round) {
  offerRound(table, round, { edit, send, isLocked: outbox.isBusy || !table.isOpen });
}

async function edit(round) {
  try {
    memory.update({ edit: draftOf(round.round, table.players, await table.handsOf(round)) });
    showDraft();
    byId("entry").scrollIntoView();
    byId("entry-title").focus({ preventScroll: true });
  } catch (problem) {
    complain(problem);
  }
}

function look() {
  if (!document.hidden && !(outbox.isBusy && table.view)) refresh();
}

byId("entry").onsubmit = (event) => {
  event.preventDefault();
  send(eventOf(draft), table.view.next_seq, slot());
};
byId("discard").onclick = () => {
  memory.update({ [slot()]: null });
  showDraft();
  byId("entry-title").focus();
};
byId("undo").onclick = () => offerUndo(table, send);
byId("end").onclick = () => offerEnd(table, send);
byId("share").onclick = () => sharePicture(table);
byId("earlier").onclick = () =>
  table.readEarlierRounds().then(() => showRounds(table, openRound), complain);

memory.onChangeElsewhere(() => table.view && showDraft());
document.addEventListener("visibilitychange", look);
addEventListener("online", look);
setInterval(look, LOOK_EVERY_MS);

outbox.flush();
refresh();
