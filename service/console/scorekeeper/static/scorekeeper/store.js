// What the phone keeps of each game, under the name of the key that is signed in:
//
//   log      the table's events as the ledger has stored them, each with its result
//   waiting  the changes that it has not stored yet, oldest first
//   isAway   whether the game has been put away
//
// Tabs share it, and only IndexedDB lets one of them read and write with no other in between.

import { hasDrafts } from "./memory.js";
import { given } from "./page.js";

const GAMES = "games";

let database = null;
let isPersistent = null;
const otherTabs = new BroadcastChannel(`scorekeeper ${given.keeper}`);
const watchers = [];
otherTabs.onmessage = ({ data: id }) => announce(id);

export async function readGame(id) {
  return (await read((games) => games.get([given.keeper, id]))) ?? blankGame(id);
}

export function everyGame() {
  return read((games) => games.index("keeper").getAll(given.keeper));
}

export function gamesWaiting() {
  return read((games) => games.index("sender").getAll(given.keeper));
}

/** `change` alters the game in place. All of it is kept or none, even if the phone dies. */
export function changeGame(id, change) {
  return write(id, (game) => {
    change(game);
    return [game];
  });
}

/** Starts another game with the changes that `waitingFor` gives, if any. The page follows. */
export function moveGame(id, movedTo, waitingFor) {
  return write(id, (game) => {
    const waiting = waitingFor(game);
    if (waiting.length === 0) return [game];
    const left = { ...game, waiting: [], isAway: game.log.length > 0, movedTo };
    return [left, { ...blankGame(movedTo), waiting }];
  });
}

/** `react` is given the id of each game that changes, in this tab or another. */
export function watchGames(react) {
  watchers.push(react);
}

/** Drops what the ledger can give again, and keeps what only this phone has. */
export async function forgetCopies() {
  for (const { id } of await everyGame()) {
    await changeGame(id, (game) => {
      if (!game.waiting.length && !hasDrafts(id)) game.log = [];
    });
  }
}

export function blankGame(id) {
  return { keeper: given.keeper, id, log: [], waiting: [], isAway: false };
}

function read(ask) {
  return withGames("readonly", (games) => answerTo(ask(games)));
}

async function write(id, rewrite) {
  const written = await withGames("readwrite", async (games) => {
    const changed = rewrite((await answerTo(games.get([given.keeper, id]))) ?? blankGame(id));
    // A game with no `sender` is left out of that index.
    for (const game of changed) games.put({ ...game, sender: game.waiting[0] && game.keeper });
    await new Promise((resolve, reject) => {
      games.transaction.oncomplete = resolve;
      games.transaction.onabort = () => reject(games.transaction.error);
    });
    return changed;
  });
  // Or a browser that runs short of space might clear what waits.
  if (written.some((game) => game.waiting.length)) isPersistent ??= navigator.storage?.persist();
  otherTabs.postMessage(id);
  await announce(id);
  return written[0];
}

function announce(id) {
  return Promise.all(watchers.map((react) => react(id)));
}

/** Safari drops the connection of a page that is in the background, so a failure gets a new one. */
async function withGames(mode, work, isRetry = false) {
  const opened = (database ??= open());
  try {
    const transaction = (await opened).transaction(GAMES, mode, { durability: "strict" });
    return await work(transaction.objectStore(GAMES));
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    if (database === opened) database = null;
    if (isRetry) throw error;
    return withGames(mode, work, true);
  }
}

function open() {
  const opening = indexedDB.open("scorekeeper");
  opening.onupgradeneeded = () => {
    const games = opening.result.createObjectStore(GAMES, { keyPath: ["keeper", "id"] });
    games.createIndex("keeper", "keeper");
    games.createIndex("sender", "sender");
  };
  return answerTo(opening);
}

function answerTo(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
