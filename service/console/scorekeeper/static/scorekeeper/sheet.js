// The one dialog, which rises from the foot of a phone's screen.

import { byId, el } from "./page.js";
import { _ } from "./words.js";

const sheet = byId("sheet");

// Its content fills it, so only a tap on the backdrop has the dialog itself as target.
sheet.onclick = (event) => event.target === sheet && sheet.close();

/** An action is `{label, tone, run}`. */
export function openSheet(title, content, actions = []) {
  const buttons = actions.map(({ label, tone, run }) => {
    const onclick = () => {
      if (!sheet.open) return;
      sheet.close();
      run();
    };
    return el("button", { class: tone, onclick }, label);
  });
  const close = { class: "close", "aria-label": _("Close"), onclick: () => sheet.close() };
  sheet.replaceChildren(
    el("header", {}, el("h2", { id: "sheet-title" }, title), el("button", close, "×")),
    el("div", { class: "content" }, content),
    el("div", { class: "actions" }, buttons),
  );
  sheet.showModal();
}

export function askFirst(title, consequence, actions, warning) {
  const cancel = { label: _("Cancel"), tone: "", run: () => {} };
  const content = [warning && el("p", { class: "notice warn" }, warning), el("p", {}, consequence)];
  openSheet(title, content, [cancel, ...actions]);
}
