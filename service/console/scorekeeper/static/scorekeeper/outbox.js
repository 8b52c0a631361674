// Changes wait on the phone, and go to the ledger in order.
//
// A change gets its `seq` before it is first sent, and keeps it until the ledger answers. The
// ledger stores a `seq` once, so no lost reply, reload or second tab can save a change twice.

import { Problem, eventsAfter, post } from "./api.js";
import { given } from "./page.js";
import { changeGame, moveGame, readGame } from "./store.js";
import { Table } from "./table.js";

/** `at` keeps two phones' events apart even when they say the same, so neither passes as a retry. */
export function stamped(change) {
  return { key: newKey(), at: new Date().toISOString(), ...change };
}

/** Stamps each change, and rests it on those before it. They are applied to `table`. */
export function inTurn(table, changes) {
  return changes.map((change) => {
    const queued = stamped({ ...change, base: table.baseOf(change) });
    table.apply(queued);
    return queued;
  });
}

export function newKey() {
  return letters(16);
}

/** Returns the new game's id. */
export async function startGame(opening, players) {
  const joins = players.map((player) => ({ type: "join", player }));
  const waiting = inTurn(new Table(), [{ type: "open", opening }, ...joins]);
  const id = await freeId();
  await changeGame(id, (game) => (game.waiting = waiting));
  return id;
}

/** Whether a game's oldest waiting change needs a person's decision. The rest wait behind it. */
export function isHeld({ log, waiting: [first] }) {
  if (!first || first.seq) return false;
  return Boolean(first.refusal) || new Table(log).hasOvertaken(first);
}

/** Sends a game's changes until none is left or one is held. `stored` hears of each. */
export async function sendWaiting(id, stored) {
  for (let game = await readGame(id); game.waiting.length && !isHeld(game);) {
    if (!game.waiting[0].seq) game = await changeGame(id, numberFirst);
    if (game.waiting[0]?.seq) await sendFirst(game, stored);
    game = await readGame(id);
  }
}

/** Copies the events that other phones have added. */
export async function catchUp(id) {
  const { log, waiting } = await readGame(id);
  if (waiting[0]?.type === "open") return;
  const events = await eventsAfter(id, log.length);
  // One of them may be the change that is on its way, and only its own reply can tell.
  if (events.length) await changeGame(id, (game) => game.waiting[0]?.seq || append(game, events));
}

function append({ log }, events) {
  const rounds = [...new Table(log).rounds.keys()];
  for (const event of events) {
    if (event.seq !== log.length + 1) continue;
    log.push(changeOf(event, rounds));
    if (event.type === "showdown") rounds.push(log.at(-1).key);
  }
}

function numberFirst(game) {
  if (game.waiting.length && !isHeld(game)) game.waiting[0].seq ??= game.log.length + 1;
}

async function sendFirst({ id, log, waiting }, stored) {
  const [{ key, seq, type }] = waiting;
  // A table opens together with its seats, so that no other phone finds it empty.
  const count = type === "open" ? 1 + waiting.filter((each) => each.type === "join").length : 1;
  const table = new Table(log);
  const events = waiting.slice(0, count).map((change) => table.eventOf(change));
  // Another tab may have heard the answer first, and gone on.
  const settle = (how) =>
    changeGame(
      id,
      (game) => game.waiting[0]?.key === key && game.waiting[0].seq === seq && how(game),
    );
  try {
    const [result] = (await post(id, events, seq)).rounds;
    await settle((game) => {
      game.log.push(...game.waiting.splice(0, count).map((change) => ({ ...change, result })));
    });
    stored(type, result);
  } catch (problem) {
    if (!(problem instanceof Problem) || problem.isUnanswered || problem.isSignedOut) throw problem;
    if (problem.code !== "seq_conflict") {
      await settle((game) =>
        Object.assign(game.waiting[0], { seq: null, refusal: problem.message }),
      );
    } else if (type === "open") {
      // A long key name leaves room for few random letters, so another game may have the id.
      await moveGame(id, await freeId(), (game) => game.waiting);
    } else {
      const theirs = await eventsAfter(id, log.length);
      await settle((game) => {
        game.waiting[0].seq = null;
        append(game, theirs);
      });
    }
  }
}

export async function freeId() {
  const id = `${given.keeper}.${letters(8)}`.slice(0, given.limits.id);
  const { log, waiting } = await readGame(id);
  return log.length || waiting.length ? freeId() : id;
}

function changeOf({ seq, type, at, recorded_at, round, hands, player, ruling, ...rest }, rounds) {
  const { stake, currency, rules } = rest;
  const opening = type === "open" ? { stake, currency, rules } : undefined;
  const facts = { hands, player, opening, result: ruling?.result };
  return { key: `${seq}`, type, at: at ?? recorded_at, round: rounds[round - 1], ...facts };
}

function letters(count) {
  return Array.from(crypto.getRandomValues(new Uint32Array(count)), (n) =>
    (n % 36).toString(36),
  ).join("");
}
