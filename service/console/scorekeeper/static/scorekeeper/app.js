// What every page does: send what waits, say how that goes, and keep the app for use offline.

import { Problem, submit } from "./api.js";
import { showNews, showStatus, showWarning } from "./notices.js";
import { sendWaiting } from "./outbox.js";
import { forgetCopies, gamesWaiting, watchGames } from "./store.js";
import { _ } from "./words.js";

const SYNC_EVERY_MS = 5000;
const FIRST_PAUSE_MS = 500;
// A line that hangs fails only much later, and until then all would look well.
const SLOW_MS = 2000;

const signOuts = new BroadcastChannel("scorekeeper sign-out");
let readNews = async () => {};
let trouble = null;
let turn = Promise.resolve();
let isDue = false;
let isSlow = false;
let pause = FIRST_PAUSE_MS;
let timer;

/** `read` fetches what the page shows. It is called whenever the phone looks for news. */
export function startApp(read = readNews) {
  readNews = read;
  watchGames(paintStatus);
  addEventListener("online", sync);
  addEventListener("offline", sync);
  document.addEventListener("visibilitychange", sync);
  document.querySelector("form.account").onsubmit = signOut;
  signOuts.onmessage = () => location.replace("/");
  sync();
  keepOffline();
  pointLanguagesHere();
}

/** One run at a time, and at most one more behind it. */
export function sync() {
  if (!isDue) turn = turn.then(run, run);
  isDue = true;
}

async function run() {
  isDue = false;
  clearTimeout(timer);
  timer = setTimeout(() => {
    isSlow = true;
    paintStatus();
  }, SLOW_MS);
  try {
    // One game's trouble must not hold up another, or the page.
    const sends = (await gamesWaiting()).map(({ id }) => problemOf(sendWaiting(id, tellOf)));
    const problems = await Promise.all(sends);
    if (!document.hidden) problems.push(await problemOf(readNews()));
    trouble = problems.find(Boolean);
    pause = trouble ? Math.min(2 * pause, SYNC_EVERY_MS) : FIRST_PAUSE_MS;
  } finally {
    isSlow = false;
    clearTimeout(timer);
    timer = setTimeout(sync, trouble ? pause : SYNC_EVERY_MS);
  }
  await paintStatus();
}

async function problemOf(work) {
  try {
    await work;
  } catch (problem) {
    if (!(problem instanceof Problem)) throw problem;
    return problem;
  }
}

async function paintStatus() {
  const games = await gamesWaiting();
  showStatus(trouble, isSlow, games);
}

function tellOf(type, result) {
  if (type === "close") showNews(_("The game has ended."));
  else if (type === "undo") showNews(_("The last change was undone."));
  else if (type === "delete_round")
    showNews(_("Round {round} deleted. Tap it to bring it back.", result));
  else if (result) showNews(_("Round {round} saved.", result));
}

/** Browsers allow a service worker only over HTTPS, or on this very machine. */
async function keepOffline() {
  if (!navigator.serviceWorker) return;
  // With no signal this fails, and the worker that the phone already has goes on.
  navigator.serviceWorker.register("/scorekeeper/worker.js", { scope: "/" }).catch(() => {});
  (await navigator.serviceWorker.ready).active.postMessage("keep the pages");
}

/** A page that comes from the phone's copy was made for no game in particular. */
function pointLanguagesHere() {
  for (const link of document.querySelectorAll(".colophon nav a")) {
    const address = new URL(location);
    address.searchParams.set("lang", link.lang);
    link.href = address;
  }
}

/** Only the ledger can end a session, and the phone must not look signed out when it is not. */
async function signOut(event) {
  event.preventDefault();
  try {
    await submit(event.target);
  } catch {
    return showWarning(_("You are still signed in. Signing out needs a connection."));
  }
  await forgetPages();
  signOuts.postMessage(null);
  await forgetCopies();
  location.replace("/");
}

async function forgetPages() {
  for (const name of (await globalThis.caches?.keys()) ?? []) {
    if (name.startsWith("scorekeeper pages")) await caches.delete(name);
  }
}

addEventListener("unhandledrejection", ({ reason }) => {
  if (!(reason instanceof DOMException)) return;
  showWarning(
    reason.name === "QuotaExceededError"
      ? _("This phone could not keep that. Free some space, then reload the page.")
      : _("This phone could not keep that. Reload the page, and check the last round."),
  );
});
