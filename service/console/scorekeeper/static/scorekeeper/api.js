// The ledger's API. The session's cookie and its CSRF token stand in for a key.

const PATIENCE_MS = 8000;
const LONGEST_PAGE = 1000;
const csrf = document.querySelector("meta[name=csrf-token]").content;

/** Why a request failed. With no answer at all, `status` is 0. */
export class Problem extends Error {
  constructor(status, { code, detail } = {}) {
    super(detail);
    this.status = status;
    this.code = code;
  }

  /** A write may or may not have been stored. */
  get isUnanswered() {
    return [0, 408, 429].includes(this.status) || this.status >= 500;
  }

  /** 403 is a stale CSRF token: the phone has signed in again since this page was loaded. */
  get isSignedOut() {
    return [401, 403].includes(this.status);
  }
}

export function tables(query) {
  return everyItem("/v1/tables", query);
}

export function eventsAfter(table, after) {
  return everyItem(eventsOf(table), { after });
}

export function post(table, events, seq, query = {}) {
  return ask(eventsOf(table), query, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRF-Token": csrf },
    body: JSON.stringify({
      events: events.map((event, index) => ({ ...event, seq: seq + index })),
    }),
  });
}

/** Posts a form without leaving the page. Rejects unless the answer is a redirect. */
export async function submit(form) {
  const body = new URLSearchParams(new FormData(form));
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const reply = await fetch(form.action, { method: "POST", body, signal, redirect: "manual" });
  if (reply.type !== "opaqueredirect") throw new Problem(reply.status);
}

function eventsOf(table) {
  return `/v1/tables/${encodeURIComponent(table)}/events`;
}

async function everyItem(path, query) {
  const { items, next } = await ask(path, { ...query, limit: LONGEST_PAGE });
  return next ? items.concat(await everyItem(path, { ...query, cursor: next })) : items;
}

async function ask(path, query, options = {}) {
  const address = `${path}?${new URLSearchParams(query)}`;
  let reply, body;
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    reply = await fetch(address, { ...options, signal, cache: "no-store" });
    body = await reply.json();
  } catch {
    throw new Problem(0);
  }
  if (!reply.ok) throw new Problem(reply.status, body);
  return body;
}
