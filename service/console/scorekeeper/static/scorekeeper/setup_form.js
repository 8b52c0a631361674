// The new game's form: filling it in again, the house's own specials, and pointing out a mistake.

import { byId, el, given } from "./page.js";
import { _ } from "./words.js";

const form = byId("setup");
const own = byId("own-specials");

/** `remember` is given what has been typed, and `typed` is what it was last given. */
export function start(typed, remember) {
  const changed = () => {
    showWhatApplies();
    remember({ ownSpecials: own.children.length, values: inputsOf(form).map(valueOf) });
  };
  form.oninput = () => {
    forgetMistake();
    changed();
  };
  byId("add-special").onclick = () => {
    addSpecial(changed).querySelector("input").focus();
    changed();
  };
  byId("usual-rules").onclick = () => {
    own.replaceChildren();
    for (const input of inputsOf(byId("rules"))) {
      if (isTicked(input)) input.checked = input.defaultChecked;
      else input.value = input.defaultValue;
    }
    form.oninput();
  };
  if (typed) fillIn(typed, changed);
  showWhatApplies();
}

export function pointOut({ input, message }) {
  forgetMistake();
  const place = input.closest("table, .own, label");
  place.after(el("p", { id: "mistake", class: "notice bad", role: "alert" }, message));
  input.setAttribute("aria-invalid", "true");
  input.setAttribute("aria-describedby", "mistake");
  input.closest("details")?.setAttribute("open", "");
  input.focus();
  byId("mistake").scrollIntoView({ block: "nearest" });
}

function forgetMistake() {
  const input = form.querySelector("[aria-invalid]");
  input?.removeAttribute("aria-invalid");
  input?.removeAttribute("aria-describedby");
  byId("mistake")?.remove();
}

function fillIn({ ownSpecials, values }, changed) {
  for (let count = 0; count < ownSpecials; count++) addSpecial(changed);
  const inputs = inputsOf(form);
  // A form that has since gained or lost a field would take the values in the wrong places.
  if (inputs.length !== values.length) return own.replaceChildren();
  inputs.forEach((input, index) => (input[isTicked(input) ? "checked" : "value"] = values[index]));
}

function addSpecial(changed) {
  const name = _("Name of the hand");
  const remove = () => {
    line.remove();
    byId("add-special").disabled = false;
    byId("add-special").focus();
    forgetMistake();
    changed();
  };
  const line = el(
    "div",
    { class: "own" },
    el("button", { type: "button", "aria-label": _("Remove this hand"), onclick: remove }, "×"),
    el("input", { "aria-label": name, placeholder: name, dir: "auto" }),
    el("input", {
      "aria-label": _("Points"),
      placeholder: _("Points"),
      inputmode: "numeric",
      required: true,
      "data-least": 0,
      "data-most": given.limits.points,
    }),
  );
  return own.appendChild(line);
}

function showWhatApplies() {
  const { tembak, tembak_semua, tembak_semua_multiplier, foul_is_tembak } = form.elements;
  const isOff = tembak.value === "off";
  foul_is_tembak.closest("label").hidden = isOff;
  tembak_semua.closest("label").hidden = isOff;
  tembak_semua_multiplier.closest("label").hidden = isOff || !tembak_semua.checked;
  const specials = form.querySelectorAll("[name^='special.'], .own").length;
  byId("add-special").disabled = specials >= given.limits.specials;
  byId("changed").hidden = inputsOf(byId("rules")).every(
    (input) => valueOf(input) === (isTicked(input) ? input.defaultChecked : input.defaultValue),
  );
}

function inputsOf(element) {
  return [...element.querySelectorAll("input")];
}

function isTicked(input) {
  return input.type !== "text";
}

function valueOf(input) {
  return isTicked(input) ? input.checked : input.value;
}
