// A table as the ledger last told it. However long the evening, it reads only the rounds in view.

import { read } from "./api.js";

const LATEST_ROUNDS = 10;
const EARLIER_ROUNDS = 50;
const LONGEST_PAGE = 1000;

export class Table {
  /** The reply to `GET /v1/tables/{table}`. */
  view = null;
  /** Newest first. */
  rounds = [];
  /** The event that an `undo` would take back. */
  lastChange = null;
  #cursor = null;
  #turn = Promise.resolve();

  constructor(id) {
    this.id = id;
  }

  get seated() {
    return this.view.seats.map((seat) => seat.player);
  }

  /** Those seated, then any who have played and gone. */
  get players() {
    return [...new Set([...this.seated, ...Object.keys(this.view.standings)])];
  }

  /** Best first. Equal totals share a rank. */
  get standings() {
    const totals = new Map(Object.entries(this.view.standings));
    const lines = this.players.map((player) => ({ player, net: totals.get(player) ?? 0 }));
    const rank = (net) => 1 + lines.filter((line) => line.net > net).length;
    return lines.map((line) => ({ ...line, rank: rank(line.net) })).sort((a, b) => a.rank - b.rank);
  }

  get isOpen() {
    return this.view.status === "open";
  }

  get hasEarlierRounds() {
    return this.#cursor !== null;
  }

  /** Says whether anything has changed. With `latestOnly`, earlier rounds are put away again. */
  refresh(latestOnly = false) {
    return this.#inTurn(async () => {
      const view = await read(this.id);
      if (view.next_seq === this.view?.next_seq) return false;
      const inView = Math.max(LATEST_ROUNDS, latestOnly ? 0 : this.rounds.length);
      const [page, lastChange] = await Promise.all([
        this.#rounds({ limit: Math.min(inView, LONGEST_PAGE) }),
        view.rounds ? this.#changeStandingAt(view.next_seq - 1) : null,
      ]);
      Object.assign(this, { view, lastChange, rounds: page.items });
      this.#cursor = page.next;
      return true;
    });
  }

  readEarlierRounds() {
    return this.#inTurn(async () => {
      if (!this.hasEarlierRounds) return;
      const page = await this.#rounds({ limit: EARLIER_ROUNDS, cursor: this.#cursor });
      this.rounds.push(...page.items);
      this.#cursor = page.next;
    });
  }

  async handsOf(round) {
    return (await this.#event(round.working.hands_seq)).hands;
  }

  async #changeStandingAt(seq) {
    const event = await this.#event(seq);
    if (event.type === "undo") {
      const earlier = event.ruling.earlier_change;
      return earlier ? this.#event(earlier) : null;
    }
    return event.ruling?.result ? event : this.#changeStandingAt(seq - 1);
  }

  async #event(seq) {
    return (await read(this.id, "/events", { after: seq - 1, limit: 1 })).items[0];
  }

  #rounds(query) {
    return read(this.id, "/rounds", { order: "newest_first", ...query });
  }

  /** One at a time, so that a slow answer cannot overwrite a newer one. */
  #inTurn(work) {
    this.#turn = this.#turn.then(work, work);
    return this.#turn;
  }
}
