// What the ledger has not stored: the list of waiting changes, and one that needs a decision.

import { sync } from "./app.js";
import { handsOf, isBlank, slotOf } from "./draft.js";
import { keepDrafts, readDrafts } from "./memory.js";
import { refusal } from "./notices.js";
import { isHeld } from "./outbox.js";
import { byId, el, fill } from "./page.js";
import { changeGame } from "./store.js";
import { Table } from "./table.js";
import { _ } from "./words.js";
import { handsTable } from "./working.js";

export function showUnsaved(game) {
  const table = new Table(game.log);
  const decision = isHeld(game) ? heldChange(game, table) : strandedDraft(game, table);
  fill(byId("held"), decision);
  byId("held").hidden = !decision;
  const lines = game.waiting.map((change) => {
    const title = titleOf(table, change);
    table.apply(change);
    return title && el("li", {}, title);
  });
  fill(byId("queue"), lines);
  byId("waiting").hidden = lines.length === 0;
}

function titleOf(table, { type, round: key }) {
  const round = table.rounds.get(key)?.number ?? table.rounds.size + 1;
  return {
    open: _("The start of the game"),
    showdown: _("Round {round}", { round }),
    amend_round: _("Edit of round {round}", { round }),
    delete_round: _("Deletion of round {round}", { round }),
    undo: _("Undo"),
    close: _("The end of the game"),
  }[type];
}

function heldChange({ id, waiting: [change] }, table) {
  const base = table.baseOf(change);
  const theirs = change.type === "showdown" ? table.latestRound : table.rounds.get(change.round);
  const isMoot = change.type === "undo" || (change.type === "delete_round" && theirs.isDeleted);
  const decide = (how) => () =>
    changeGame(id, (game) => game.waiting[0]?.key === change.key && how(game)).then(sync);
  const keep = decide((game) => Object.assign(game.waiting[0], { base, refusal: null }));
  const actions = [
    el("button", { class: "wary", onclick: decide(discardFirst) }, _("Discard mine")),
    table.isOpen && !isMoot && el("button", { class: "primary", onclick: keep }, _("Save mine")),
  ];
  return [
    // The marks make `fill` renew the buttons whenever they would mean something else.
    el(
      "h2",
      { "data-key": change.key, "data-base": base },
      _("Not saved"),
      ": ",
      titleOf(table, change),
    ),
    el("p", {}, change.refusal ? refusal(change.refusal) : whyHeld(table, change, theirs)),
    table.isOpen && theirs && versionInLedger(table, theirs),
    change.hands && handsTable(table, change.hands, _("On this phone")),
    el("div", { class: "actions" }, actions),
  ];
}

function whyHeld(table, { type, round }, theirs) {
  const blanks = { round: theirs?.number };
  if (!table.isOpen) return _("Another phone has ended this game.");
  if (round)
    return _(
      "Round {round} was changed after you opened it. Saving yours replaces that change.",
      blanks,
    );
  if (type !== "showdown" || !theirs) return _("Another phone changed this game first.");
  return _(
    "Another phone saved round {round} first. If yours is the same round, discard it.",
    blanks,
  );
}

function versionInLedger(table, { number, hands, isDeleted }) {
  const title = _("Round {round} in the ledger", { round: number });
  return isDeleted ? el("p", {}, title, ": ", _("Deleted")) : handsTable(table, hands, title);
}

/** A start takes the whole game with it, a round the changes to it, and any change its undo. */
function discardFirst(game) {
  const [first, ...rest] = game.waiting;
  const gone = new Set([first.key]);
  game.waiting = rest.filter(({ key, type, round, base }) => {
    const goes = first.type === "open" || gone.has(type === "undo" ? base : round);
    if (goes) gone.add(key);
    return !goes;
  });
  if (gone.has(readDrafts(game).edit?.round)) keepDrafts(game.id, { edit: null });
}

function strandedDraft(game, table) {
  const { next, edit } = readDrafts(game);
  const draft = edit ?? next;
  if (table.isOpen || !draft || isBlank(draft)) return null;
  const discard = () => {
    keepDrafts(game.id, { [slotOf(draft)]: null });
    showUnsaved(game);
  };
  return [
    el("h2", { "data-key": draft.key }, _("Not saved")),
    el("p", {}, _("Another phone has ended this game.")),
    handsTable(table, handsOf(draft), _("On this phone")),
    el(
      "div",
      { class: "actions" },
      el("button", { class: "wary", onclick: discard }, _("Discard mine")),
    ),
  ];
}
