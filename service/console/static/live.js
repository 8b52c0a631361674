// Keeps the overview current. It looks again at the next entry, and every few seconds in any case,
// since a new table, a new day and a database that is down all make no entry.

const REST_MS = 2000;
const QUIET_MS = 5000;
const PATIENCE_MS = 8000;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function nextEntry() {
  const after = document.querySelector("[data-after]")?.dataset.after;
  const feed = after && new EventSource(`/v1/entries/stream?after=${after}`);
  const entry = new Promise((resolve) => feed && (feed.onmessage = resolve));
  await Promise.race([entry, pause(QUIET_MS)]);
  if (feed) feed.close();
}

function replace(part, fresh) {
  if (part.isEqualNode(fresh)) return;
  const focused = part.querySelector(":focus")?.getAttribute("href");
  part.replaceWith(fresh);
  const links = [...fresh.querySelectorAll("a")];
  const same = links.find((link) => link.getAttribute("href") === focused);
  if (focused) (same ?? links[0])?.focus({ preventScroll: true });
}

async function refresh() {
  const reply = await fetch(location.href, { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (!reply.ok) throw new Error(reply.statusText);
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  for (const part of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(part.id);
    // The session has ended, and this is the sign-in page.
    if (!fresh) return location.reload();
    replace(part, fresh);
  }
}

while (true) {
  await nextEntry();
  while (document.hidden) await pause(REST_MS);
  const failed = await refresh().then(() => false, () => true);
  document.getElementById("stalled").hidden = !failed;
  await pause(REST_MS);
}
