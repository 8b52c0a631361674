// The service worker. It keeps the three pages and their files, so that the app opens offline.
// The server puts VERSION and FILES before this, so a release that changes a file renews them all.

const PAGES = ["/scorekeeper", "/scorekeeper/new", "/scorekeeper/game"];
// The pages hold no game, but they carry a key's name and its session's CSRF token.
const KEPT_PAGES = `scorekeeper pages ${VERSION}`;
const KEPT_FILES = `scorekeeper files ${VERSION}`;
const SIGNING_IN_OR_OUT = ["/", "/sign-out"];
const PATIENCE_MS = 3000;

// A page that came from the copy takes its files from there too, without waiting on a weak signal.
const openedOffline = new Set();

self.oninstall = (event) => event.waitUntil(install());
self.onactivate = (event) => event.waitUntil(activate());
self.onmessage = (event) => event.waitUntil(keepPages());

self.onfetch = (event) => {
  const { method, mode, url } = event.request;
  const { pathname } = new URL(url);
  if (mode !== "navigate") {
    if (FILES.includes(pathname)) event.respondWith(file(event));
  } else if (method !== "GET") {
    if (SIGNING_IN_OR_OUT.includes(pathname)) event.waitUntil(caches.delete(KEPT_PAGES));
  } else if (PAGES.includes(pathname)) {
    event.respondWith(page(event, pathname));
  } else if (pathname === "/") {
    event.respondWith(fetch(event.request).catch(() => Response.redirect(PAGES[0])));
  }
};

async function install() {
  const files = await caches.open(KEPT_FILES);
  await files.addAll(FILES.map((path) => new Request(path, { cache: "no-cache" })));
  await keepPages();
  await self.skipWaiting();
}

async function activate() {
  for (const name of await caches.keys()) {
    if (![KEPT_PAGES, KEPT_FILES].includes(name)) await caches.delete(name);
  }
  await self.clients.claim();
}

async function keepPages() {
  const pages = await caches.open(KEPT_PAGES);
  const requests = PAGES.map((path) => new Request(path, { redirect: "error" }));
  // With no signal or no session, the pages that are already kept stay.
  await pages.addAll(requests).catch(() => {});
}

async function page({ request, resultingClientId }, path) {
  const kept = await caches.match(path, { cacheName: KEPT_PAGES, ignoreVary: true });
  if (!kept) return fetch(request);
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const reply = await Promise.race([fetch(request).catch(() => null), late]);
  if (reply && reply.status < 500) return reply;
  openedOffline.add(resultingClientId);
  return kept;
}

async function file({ request, clientId }) {
  const kept = await caches.match(request.url, { cacheName: KEPT_FILES, ignoreVary: true });
  if (kept && openedOffline.has(clientId)) return kept;
  return fetch(request).catch(() => kept ?? Response.error());
}
