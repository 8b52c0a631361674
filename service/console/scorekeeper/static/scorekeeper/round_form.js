// The controls for a draft: each player's mark, then their place and bonus in each row.

import { doubtAbout } from "./doubts.js";
import { BY_ROWS, FOUL, SITS_OUT, SPECIAL, changeOf, compared } from "./draft.js";
import { playerLabel } from "./labels.js";
import { byId, el, given } from "./page.js";
import { bonusesIn, specialsOf } from "./rules.js";
import { _, specialName, term } from "./words.js";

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
    const doubt = add(doubtControl(table, draft, row));
    return el("fieldset", { class: "row" }, el("legend", {}, term(row)), lines, doubt);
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
    if (changeOf(draft)) target.scrollIntoView({ block: "nearest" });
  };
  paint();
}

function markControl(table, draft, line) {
  const { rules } = table.terms;
  const specials = specialsOf(rules).map(
    ([code, points]) => new Option(`${specialName(rules, code)} (${points})`, SPECIAL + code),
  );
  const select = el(
    "select",
    { "aria-label": _("Hand of {player}", line), onchange: () => (line.mark = select.value) },
    new Option(_("Ordinary hand"), BY_ROWS),
    new Option(term("foul"), FOUL),
    specials,
    draft.lines.length > 2 && new Option(_("Sits out"), SITS_OUT),
  );
  select.value = line.mark;
  return {
    element: el("div", { class: "line" }, playerLabel(table, line.player), select),
    paint: () => select.classList.toggle("marked", line.mark !== BY_ROWS),
  };
}

function rowControl(table, draft, line, row) {
  const whose = `${line.player}, ${term(row)}`;
  const places = placeButtons(draft, line, row, whose);
  const bonus = bonusSelect(table.terms.rules, line, row, whose);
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

function doubtControl(table, draft, row) {
  const element = el("p", { class: "notice warn doubt", "aria-live": "polite" });
  return {
    element,
    paint: () => (element.textContent = doubtAbout(table.terms.rules, draft, row)),
  };
}

function placeButtons(draft, line, row, whose) {
  const name = `${row}.${draft.lines.indexOf(line)}`;
  const buttons = draft.lines.map((each, index) => {
    const place = index + 1;
    const checked = line.places[row] === place;
    const onchange = () => (line.places[row] = place);
    const radio = el("input", { type: "radio", name, checked, onchange });
    return el("label", {}, radio, el("span", {}, `${place}`));
  });
  return el("div", { class: "segments", role: "radiogroup", "aria-label": whose }, buttons);
}

function bonusSelect(rules, line, row, whose) {
  const bonuses = bonusesIn(rules, row).map(
    ([kind, points]) => new Option(`${term(kind)} (${points})`, kind),
  );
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
