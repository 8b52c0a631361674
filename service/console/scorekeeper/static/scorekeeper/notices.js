// Trouble stays on the screen until it is over or dismissed. Good news goes by itself.

import { byId, el } from "./page.js";
import { _ } from "./words.js";

const NEWS_MS = 3000;

let newsTimer;
let isAboutTheConnection = false;

export function showNews(text) {
  clearTimeout(newsTimer);
  byId("news").replaceChildren(el("p", { class: "notice good" }, text));
  newsTimer = setTimeout(() => byId("news").replaceChildren(), NEWS_MS);
}

export function showWarning(text) {
  show("warn", text, dismiss());
}

export function showUnsent(problem) {
  if (problem.isSignedOut) return showProblem(problem);
  show("warn", _("No answer yet. This is kept on the phone, and is sent again until it is saved."));
}

export function showProblem(problem) {
  if (problem.isSignedOut) {
    // The page's own address leads to the sign-in and back.
    const again = el("a", { class: "button", href: location.href }, _("Sign in"));
    show("warn", _("You have been signed out. What you entered is kept on this phone."), again);
  } else if (problem.isUnanswered) {
    show("warn", _("No connection to the ledger. What you enter is kept on this phone."));
    isAboutTheConnection = true;
  } else {
    const detail = el("span", { lang: "en" }, problem.message);
    show("bad", [_("The ledger refused this:"), " ", detail], dismiss());
  }
}

export function clearTrouble() {
  isAboutTheConnection = false;
  byId("trouble").replaceChildren();
}

export function connectionIsBack() {
  if (isAboutTheConnection) clearTrouble();
}

function dismiss() {
  return el("button", { onclick: clearTrouble }, _("OK"));
}

function show(tone, text, action) {
  const notice = el("div", { class: `notice ${tone}` }, el("p", {}, text), action);
  isAboutTheConnection = false;
  byId("news").replaceChildren();
  // A screen reader would say it again at every retry.
  if (notice.textContent !== byId("trouble").textContent) byId("trouble").replaceChildren(notice);
}
