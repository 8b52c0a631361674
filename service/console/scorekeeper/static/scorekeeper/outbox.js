// A write is kept on the phone, with its `seq`, and sent unchanged until the ledger answers it.
// The ledger stores a `seq` once, so neither a double tap nor a lost reply can save twice.

import { post } from "./api.js";
import { clearTrouble, showUnsent } from "./notices.js";

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 10_000;

export class Outbox {
  #memory;
  #answers;
  #timer;
  #pause = FIRST_PAUSE_MS;
  #isSending = false;

  /** `stored(write, reply)` and `refused(write, problem)` hear the answer; `changed()` any news. */
  constructor(memory, answers) {
    this.#memory = memory;
    this.#answers = answers;
    addEventListener("online", () => this.flush());
    document.addEventListener("visibilitychange", () => this.flush());
  }

  get isBusy() {
    return this.#isSending || Boolean(this.#memory.read().pending);
  }

  /** A write is `{table, events, spends}`. `spends` names the draft to forget once it is stored. */
  send(write) {
    if (this.isBusy) return;
    this.#memory.update({ pending: write });
    this.flush();
  }

  async flush() {
    const write = this.#memory.read().pending;
    if (!write || this.#isSending) return;
    clearTimeout(this.#timer);
    this.#isSending = true;
    this.#answers.changed();
    await post(write.table, write.events).then(
      (reply) => this.#stored(write, reply),
      (problem) => this.#failed(write, problem),
    );
    this.#isSending = false;
    this.#answers.changed();
  }

  #stored(write, reply) {
    this.#forget(write, write.spends ? { [write.spends]: null } : {});
    return this.#answers.stored(write, reply);
  }

  #failed(write, problem) {
    if (!problem.isUnanswered && !problem.isSignedOut) {
      this.#forget(write, {});
      return this.#answers.refused(write, problem);
    }
    showUnsent(problem);
    if (problem.isUnanswered) {
      this.#timer = setTimeout(() => this.flush(), this.#pause);
      this.#pause = Math.min(2 * this.#pause, LONGEST_PAUSE_MS);
    }
  }

  #forget(write, spent) {
    this.#pause = FIRST_PAUSE_MS;
    clearTrouble();
    // Another tab may have heard the answer first, and gone on to the next round.
    if (JSON.stringify(this.#memory.read().pending) === JSON.stringify(write)) {
      this.#memory.update({ pending: null, ...spent });
    }
  }
}
