// The ledger's API. The session's cookie and its CSRF token stand in for a key.

const PATIENCE_MS = 8000;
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

export function read(table, path = "", query = {}) {
  return ask(table, path, query, {});
}

export function post(table, events, query = {}) {
  return ask(table, "/events", query, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRF-Token": csrf },
    body: JSON.stringify({ events }),
  });
}

/** `at` keeps two phones' events apart even when they say the same, so neither passes as a retry. */
export function numbered(events, seq) {
  const at = new Date().toISOString();
  return events.map((event, index) => ({ ...event, seq: seq + index, at }));
}

async function ask(table, path, query, options) {
  const address = `/v1/tables/${encodeURIComponent(table)}${path}?${new URLSearchParams(query)}`;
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
