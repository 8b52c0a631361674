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

const opening = indexedDB.open("scorekeeper");
opening.onupgradeneeded = () => {
  const games = opening.result.createObjectStore(GAMES, { keyPath: ["keeper", "id"] });
  games.createIndex("keeper", "keeper");
  games.createIndex("sender", "sender");
};
const database = answerTo(opening);
const otherTabs = new BroadcastChannel(`scorekeeper ${given.keeper}`);
const watchers = [];
otherTabs.onmessage = ({ data: id }) => announce(id);

export async function readGame(id) {
  return (await answerTo((await games()).get([given.keeper, id]))) ?? blankGame(id);
}

export async function everyGame() {
  return answerTo((await games()).index("keeper").getAll(given.keeper));
}

export async function gamesWaiting() {
  return answerTo((await games()).index("sender").getAll(given.keeper));
}

/** `change` alters the game in place. All of it is kept or none, even if the phone dies. */
export function changeGame(id, change) {
  return write(id, (game) => {
    change(game);
    return [game];
  });
}

/** Gives another id to a game that the ledger has not stored. Its page follows `movedTo`. */
export function moveGame(id, movedTo) {
  return write(id, (game) => {
    const left = { ...blankGame(id), movedTo };
    return game.waiting.length ? [left, { ...game, id: movedTo }] : [game];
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

async function write(id, rewrite) {
  const store = await games("readwrite");
  const written = rewrite((await answerTo(store.get([given.keeper, id]))) ?? blankGame(id));
  // A game with no `sender` is left out of that index.
  for (const game of written) store.put({ ...game, sender: game.waiting[0] && game.keeper });
  await new Promise((resolve, reject) => {
    store.transaction.oncomplete = resolve;
    store.transaction.onabort = () => reject(store.transaction.error);
  });
  otherTabs.postMessage(id);
  await announce(id);
  return written[0];
}

function announce(id) {
  return Promise.all(watchers.map((react) => react(id)));
}

async function games(mode = "readonly") {
  return (await database).transaction(GAMES, mode, { durability: "strict" }).objectStore(GAMES);
}

function answerTo(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
