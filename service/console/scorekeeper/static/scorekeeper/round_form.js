// The controls for a draft: each player's mark, then their place and bonus in each row.

import { BY_ROWS, FOUL, SITS_OUT, SPECIAL, compared, eventOf } from "./draft.js";
import { playerLabel } from "./labels.js";
import { byId, el, given } from "./page.js";
import { _, term } from "./words.js";

/** The controls change `draft` in place, and are not rebuilt for it, so focus stays where it is. */
export function showRoundForm(table, draft, changed) {
  const controls = [];
  const add = ({ element, paint }) => {
    controls.push(paint);
    return element;
  };
  const marks = draft.lines.map((line) => add(markControl(table, draft, line)));
  const rows = given.rows.map((row) => {
    const lines = draft.lines.map((line) => add(rowControl(table, draft, line, row)));
    return el("fieldset", { class: "row" }, el("legend", {}, term(row)), lines);
  });
  const paint = () => {
    for (const paintControl of controls) paintControl();
    byId("rows").hidden = !draft.lines.some((line) => line.mark === BY_ROWS);
  };
  byId("mark-lines").replaceChildren(...marks);
  byId("rows").replaceChildren(...rows);
  byId("marks").open = draft.lines.some((line) => line.mark !== BY_ROWS);
  byId("entry").onchange = ({ target }) => {
    paint();
    changed();
    // The last place brings up the tray, which might cover it.
    if (eventOf(draft)) target.scrollIntoView({ block: "nearest" });
  };
  paint();
}

function markControl(table, draft, line) {
  const specials = Object.entries(table.view.rules.specials)
    .filter(([, points]) => points !== null)
    .map(([name, points]) => new Option(`${term(name)} (${points})`, SPECIAL + name));
  const select = el(
    "select",
    { "aria-label": _("Hand of {player}", line), onchange: () => (line.mark = select.value) },
    new Option(_("Ordinary hand"), BY_ROWS),
    new Option(term("foul"), FOUL),
    specials,
    // A correction is for the same players.
    !draft.round && draft.lines.length > 2 && new Option(_("Sits out"), SITS_OUT),
  );
  select.value = line.mark;
  return {
    element: el("div", { class: "line" }, playerLabel(table, line.player), select),
    paint: () => select.classList.toggle("marked", line.mark !== BY_ROWS),
  };
}

function rowControl(table, draft, line, row) {
  const whose = `${line.player}, ${term(row)}`;
  const places = placeButtons(table, draft, line, row, whose);
  const bonus = bonusSelect(table.view.rules, line, row, whose);
  const chosen = el("span", { class: "chip warn", "aria-hidden": "true" });
  const element = el(
    "div",
    { class: "line" },
    el("div", { class: "who" }, playerLabel(table, line.player), chosen),
    places,
    el("span", { class: "star" }, bonus),
  );
  const paint = () => {
    element.hidden = line.mark !== BY_ROWS;
    places.hidden = !compared(draft).includes(line);
    chosen.hidden = !line.bonus[row];
    chosen.textContent = line.bonus[row] ? term(line.bonus[row]) : "";
    element.classList.toggle("has-bonus", !chosen.hidden);
  };
  return { element, paint };
}

function placeButtons(table, draft, line, row, whose) {
  const name = `${row}.${draft.lines.indexOf(line)}`;
  const buttons = table.seated.map((player, index) => {
    const place = index + 1;
    const checked = line.places[row] === place;
    const onchange = () => (line.places[row] = place);
    const radio = el("input", { type: "radio", name, checked, onchange });
    return el("label", {}, radio, el("span", {}, `${place}`));
  });
  return el("div", { class: "segments", role: "radiogroup", "aria-label": whose }, buttons);
}

function bonusSelect(rules, line, row, whose) {
  const bonuses = Object.entries(rules.bonuses)
    .filter(([, byRow]) => Number.isInteger(byRow?.[row]))
    .map(([kind, byRow]) => new Option(`${term(kind)} (${byRow[row]})`, kind));
  if (bonuses.length === 0) return null;
  const onchange = () => {
    if (select.value) line.bonus[row] = select.value;
    else delete line.bonus[row];
  };
  const label = _("Bonus of {whose}", { whose });
  const none = new Option(_("No bonus"), "");
  const select = el("select", { "aria-label": label, onchange }, none, bonuses);
  select.value = line.bonus[row] ?? "";
  return select;
}
