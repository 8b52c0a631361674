// Keeps the overview current. The feed only says when to look again, and is closed in between,
// so a busy ledger costs one page every two seconds, and a quiet one nothing.

const REST_MS = 2000;
const RETRY_MS = 15000;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function nextEntry(after) {
  return new Promise((resolve) => {
    const feed = new EventSource(`/v1/entries/stream?after=${after}`);
    const finish = (wait) => {
      feed.close();
      resolve(pause(wait));
    };
    feed.onmessage = () => finish(0);
    feed.onerror = () => finish(RETRY_MS);
  });
}

// Returns the entry that the fresh page was drawn at, or nothing once the session has ended.
async function refresh() {
  const reply = await fetch(location.href);
  if (!reply.ok) throw new Error(reply.statusText);
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
  for (const part of document.querySelectorAll("[data-live]")) {
    const replacement = fresh.getElementById(part.id);
    // Never from under the keyboard.
    if (replacement && !part.querySelector(":focus")) part.innerHTML = replacement.innerHTML;
  }
  return fresh.querySelector("[data-after]")?.dataset.after;
}

let after = document.querySelector("[data-after]")?.dataset.after;
while (after !== undefined) {
  await nextEntry(after);
  while (document.hidden) await pause(REST_MS);
  try {
    after = await refresh();
    if (after === undefined) location.reload();
    document.getElementById("stalled").hidden = true;
  } catch {
    document.getElementById("stalled").hidden = false;
  }
  await pause(REST_MS);
}
