// A game, as a run of changes leaves it. The points are the ledger's: they are only added up here.
//
// A change is `{key, type, …}`. It names a round by the `key` of the showdown that began it, since
// a waiting round's number moves if another phone gets in first. A waiting change also has a
// `base`: the key of what its author saw, and meant to follow or to replace.

export class Table {
  /** The stake, currency and rules, and the time `at` which the game began. */
  terms = null;
  /** All who have joined, in their first order, whether or not they are still seated. */
  players = [];
  seated = new Set();
  /** By key, oldest first. Each is `{key, number, version, hands, result, isDeleted}`. */
  rounds = new Map();
  isOpen = true;
  #lastKey = null;
  #undoable = [];
  /** By the key of each change to a round, that round as it was before. */
  #before = new Map();

  constructor(changes = []) {
    for (const change of changes) this.apply(change);
  }

  /** The game as it will be once all that waits is stored. */
  static expected({ log, waiting }) {
    return new Table([...log, ...waiting]);
  }

  get latestRound() {
    return [...this.rounds.values()].at(-1);
  }

  /** The change that an `undo` would take back, with its round as it was `before`. */
  get lastChange() {
    return this.#undoable.at(-1);
  }

  get counted() {
    return [...this.rounds.values()].filter((round) => !round.isDeleted);
  }

  /** Best first. Equal totals share a rank. */
  get standings() {
    const totals = new Map(this.players.map((player) => [player, 0]));
    for (const { result } of this.counted) {
      for (const [player, net] of Object.entries(result?.net ?? {})) {
        totals.set(player, totals.get(player) + net);
      }
    }
    const lines = [...totals].map(([player, net]) => ({ player, net }));
    const rank = (net) => 1 + lines.filter((line) => line.net > net).length;
    return lines.map((line) => ({ ...line, rank: rank(line.net) })).sort((a, b) => a.rank - b.rank);
  }

  /** What a change of this kind would rest on, if it were made now. */
  baseOf({ type, round }) {
    if (type === "showdown") return this.latestRound?.key ?? null;
    if (type === "undo") return this.lastChange?.key ?? null;
    return round ? this.rounds.get(round)?.version : this.#lastKey;
  }

  /** Whether the game has moved on in a way that the change's author has not seen. */
  hasOvertaken(change) {
    return !this.isOpen || change.base !== this.baseOf(change);
  }

  apply(change) {
    const { key, type, hands, result, player } = change;
    const round = this.rounds.get(change.round);
    // Another tab has discarded its round.
    if (change.round && !round) return;
    if (type === "open") this.terms = { at: change.at, ...change.opening };
    else if (type === "join") this.#join(player);
    else if (type === "leave") this.seated.delete(player);
    else if (type === "close") this.isOpen = false;
    else if (type === "undo") this.#undo(change);
    else if (type === "showdown") {
      const number = this.rounds.size + 1;
      this.#replace({ key, number, hands, isDeleted: true }, change, { result, isDeleted: false });
    } else if (type === "amend_round") {
      this.#replace(round, change, { hands, result, isDeleted: false });
    } else if (type === "delete_round") this.#replace(round, change, { isDeleted: true });
    this.#lastKey = key;
  }

  /** The event that the ledger takes for a change. */
  eventOf({ type, at, round, hands, player, opening }) {
    const afresh = type === "amend_round" || undefined;
    return { type, at, round: this.rounds.get(round)?.number, hands, afresh, player, ...opening };
  }

  #join(player) {
    if (!this.players.includes(player)) this.players.push(player);
    this.seated.add(player);
  }

  #replace(before, { key, type }, news) {
    this.#undoable.push({ key, type, before });
    this.#before.set(key, before);
    this.rounds.set(before.key, { ...before, ...news, version: key });
  }

  /** A waiting undo takes back the change that its author saw, whatever has come since. */
  #undo({ key, base = this.lastChange.key }) {
    const before = this.#before.get(base);
    this.#undoable = this.#undoable.filter((change) => change.key !== base);
    if (before) this.rounds.set(before.key, { ...before, version: key });
  }
}
