// The form on which a person settles a conflict, or keeps what an ended game can no longer take.

import { sync } from "./app.js";
import { changesFor, compare, draftsAfter } from "./conflict.js";
import { goOnInNewGame } from "./continuing.js";
import { keepDrafts, readDrafts } from "./memory.js";
import { refusal } from "./notices.js";
import { inTurn } from "./outbox.js";
import { el } from "./page.js";
import { askFirst } from "./sheet.js";
import { changeGame } from "./store.js";
import { Table } from "./table.js";
import { _ } from "./words.js";
import { handsTable } from "./working.js";

export function conflictForm(game) {
  const [stored, expected] = [new Table(game.log), Table.expected(game)];
  const lines = compare(game);
  const isEnding = game.waiting.some(({ type }) => type === "close");
  const ending = { kind: "end", keeps: isEnding && stored.isOpen ? null : isEnding };
  const tally = el("p", { class: "hint", "aria-live": "polite" });
  const confirm = el("button", { class: "primary" }, _("Confirm"));
  const paint = () => {
    const counts = {
      saved: changesFor(lines).filter(({ type }) => type === "showdown").length,
      discarded: lines.filter(({ kind, keeps }) => ["mine", "theirs"].includes(kind) && !keeps)
        .length,
    };
    confirm.disabled = [...lines, ending].some(({ keeps }) => keeps === null);
    tally.textContent = confirm.disabled
      ? _("Choose for each one.")
      : _("Rounds to save: {saved}. Rounds to discard: {discarded}.", counts);
  };
  const onsubmit = (event) => {
    event.preventDefault();
    settle(game, lines, ending.keeps).then(sync);
  };
  paint();
  return el(
    "form",
    // The mark makes `fill` renew the form whenever its choices would mean something else.
    { class: "stack", "data-state": stateOf(game), onchange: paint, onsubmit },
    el("h2", {}, _("Not saved")),
    el("p", {}, whyHeld(game, stored)),
    lines.map((line, index) =>
      el("fieldset", { class: line.kind }, versions(expected, line), choice(line, index)),
    ),
    ending.keeps === null &&
      el("fieldset", {}, el("legend", {}, _("The end of the game")), choice(ending, "end")),
    tally,
    el("div", { class: "actions" }, !stored.terms && discardButton(game, expected), confirm),
  );
}

function stateOf({ log, waiting }) {
  return `${log.length} ${waiting.map(({ key }) => key)}`;
}

function whyHeld({ waiting: [first] }, stored) {
  if (first.refusal && stored.isOpen) return refusal(first.refusal);
  if (stored.isOpen) return _("Another phone changed this game first. Choose what counts.");
  return [
    _("Another phone has ended this game."),
    " ",
    _("What you save goes into a copy of the game, with all its rounds."),
  ];
}

function versions(table, { kind, mine, theirs }) {
  const shown = ({ hands, isDeleted }, title) =>
    isDeleted
      ? el("p", {}, el("b", {}, title), ": ", _("Deleted"))
      : handsTable(table, hands, title);
  const blanks = { round: theirs?.number };
  if (kind === "mine") return shown(mine, _("Only on this phone"));
  if (mine && kind !== "edit") return shown(mine, _("Round {round} on both phones", blanks));
  return [
    shown(theirs, _("Round {round} in the ledger", blanks)),
    mine && shown(mine, _("On this phone")),
  ];
}

/** Two radio buttons, which set the line's `keeps`. */
function choice(line, name) {
  const labels = {
    same: [_("Count twice"), _("Count once")],
    theirs: [_("Keep"), _("Delete")],
    told: [],
  }[line.kind] ?? [_("Save mine"), _("Discard mine")];
  const options = labels.map((label, index) => {
    const keeps = index === 0;
    const onchange = () => (line.keeps = keeps);
    const radio = el("input", { type: "radio", name, checked: line.keeps === keeps, onchange });
    return el("label", {}, radio, el("span", {}, label));
  });
  return el("div", { class: "segments" }, options);
}

async function settle(game, lines, ends) {
  const stored = new Table(game.log);
  const changes = changesFor(lines);
  const drafts = draftsAfter(game, lines, readDrafts(game));
  const end = ends ? [{ type: "close" }] : [];
  // Another tab may have settled it, or another phone may have gone on.
  const isAsShown = (now) => stateOf(now) === stateOf(game);
  if (!stored.terms || (!stored.isOpen && changes.length)) {
    const start = game.waiting.filter(({ type }) => ["open", "join"].includes(type));
    const whole = new Table([...game.log, ...start, ...inTurn(stored, changes)]);
    return goOnInNewGame(game.id, whole, { drafts, end, isAsShown });
  }
  await changeGame(game.id, (now) => {
    if (!isAsShown(now)) return;
    now.waiting = stored.isOpen ? inTurn(stored, [...changes, ...end]) : [];
    keepDrafts(game.id, drafts);
  });
}

/** For a game whose start the ledger has refused. */
function discardButton({ id }, { counted }) {
  const run = async () => {
    await changeGame(id, (game) => game.log.length || (game.waiting = []));
    keepDrafts(id, { next: null, edit: null });
    location.replace("/scorekeeper");
  };
  const onclick = () =>
    askFirst(
      _("Discard the game"),
      _("Rounds that will be lost: {count}", { count: counted.length }),
      [{ label: _("Discard the game"), tone: "danger", run }],
    );
  return el("button", { type: "button", class: "wary", onclick }, _("Discard the game"));
}
