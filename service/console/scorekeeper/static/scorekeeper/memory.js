// A game's drafts: `next` is the new round's, which waits while an `edit` is on the screen.
//
// They are in localStorage, which takes a tap at once, where a reload could cut a write to the
// store short. A draft's `key` becomes its change's, so a draft that is in the store is spent.

export function readDrafts({ id, log, waiting }) {
  const spent = new Set([...log, ...waiting].map((change) => change.key));
  const unspent = (draft) => (draft && !spent.has(draft.key) ? draft : null);
  const { next, edit } = read(id);
  return { next: unspent(next), edit: unspent(edit) };
}

export function keepDrafts(id, changes) {
  const drafts = { ...read(id), ...changes };
  if (drafts.next || drafts.edit) localStorage.setItem(nameOf(id), JSON.stringify(drafts));
  else localStorage.removeItem(nameOf(id));
}

export function hasDrafts(id) {
  return localStorage.getItem(nameOf(id)) !== null;
}

/** Only for changes that other tabs make. */
export function watchDrafts(id, react) {
  addEventListener("storage", (event) => event.key === nameOf(id) && react());
}

function read(id) {
  return JSON.parse(localStorage.getItem(nameOf(id))) ?? {};
}

function nameOf(id) {
  return `scorekeeper drafts ${id}`;
}
