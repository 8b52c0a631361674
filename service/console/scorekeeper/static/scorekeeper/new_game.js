// The page that starts a game. Its form is remembered, so the next game starts from this one's.

import { numbered } from "./api.js";
import { Memory } from "./memory.js";
import { showProblem } from "./notices.js";
import { Outbox } from "./outbox.js";
import { byId, given } from "./page.js";
import { Mistake, openingEvents } from "./setup_events.js";
import * as form from "./setup_form.js";

const memory = new Memory(given.keeper);
const outbox = new Outbox(memory, {
  changed: () => (byId("fields").disabled = outbox.isBusy || isLeaving),
  stored({ table }) {
    isLeaving = true;
    location.replace(`/scorekeeper/game?${new URLSearchParams({ id: table })}`);
  },
  refused({ events }, problem) {
    // A long key name leaves room for few random letters, so the id may be taken.
    if (problem.code === "seq_conflict") setTimeout(() => outbox.send({ table: newId(), events }));
    else showProblem(problem);
  },
});
let isLeaving = false;

function newId() {
  const letters = [...crypto.getRandomValues(new Uint32Array(8))].map((n) => (n % 36).toString(36));
  return `${given.keeper}.${letters.join("")}`.slice(0, given.limits.id);
}

byId("setup").onsubmit = (event) => {
  event.preventDefault();
  try {
    outbox.send({ table: newId(), events: numbered(openingEvents(byId("setup")), 1) });
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    form.pointOut(error);
  }
};

form.start(memory.read().typed, (typed) => memory.update({ typed }));
byId("fields").disabled = false;
outbox.flush();
