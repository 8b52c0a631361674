// The status stays for as long as it is true, and a warning until it is dismissed. Good news goes
// by itself.

import { isHeld } from "./outbox.js";
import { byId, el, fill, gameAddress } from "./page.js";
import { _ } from "./words.js";

const NEWS_MS = 3000;

let newsTimer;

export function showNews(text) {
  clearTimeout(newsTimer);
  fill(byId("news"), el("p", { class: "notice good" }, text));
  newsTimer = setTimeout(() => fill(byId("news")), NEWS_MS);
}

export function showWarning(text) {
  const dismiss = el("button", { onclick: () => fill(byId("warning")) }, _("OK"));
  fill(byId("warning"), notice("warn", text, dismiss));
}

/** `problem` is why the ledger was last out of reach, if it was. `games` have changes waiting. */
export function showStatus(problem, isSlow, games) {
  const here = new URLSearchParams(location.search).get("id");
  const held = games.find((game) => game.id !== here && isHeld(game));
  const count = games.flatMap((game) => game.waiting).filter(({ type }) => type !== "join").length;
  const waiting = count > 0 && [" ", _("Changes waiting: {count}", { count })];
  fill(byId("slow"), isSlow && !problem && notice("warn", [_("The connection is slow."), waiting]));
  fill(
    byId("status"),
    problem && trouble(problem, waiting),
    held &&
      notice(
        "bad",
        _("A game has a change that is not saved."),
        link(gameAddress(held.id), _("Open it")),
      ),
  );
}

function trouble(problem, waiting) {
  if (problem.isSignedOut) {
    const text = _("You have been signed out. What you entered is kept on this phone.");
    // The page's own address leads to the sign-in and back.
    return notice("warn", text, link(location.href, _("Sign in")));
  }
  if (problem.code === "not_found") return notice("bad", _("There is no such game."));
  if (!problem.isUnanswered) return notice("bad", refusal(problem.message));
  return notice("warn", [_("No connection."), waiting]);
}

export function refusal(detail) {
  return [_("The ledger refused this:"), " ", el("span", { lang: "en" }, detail)];
}

function notice(tone, text, action) {
  return el("div", { class: `notice ${tone}` }, el("p", {}, text), action);
}

function link(href, label) {
  return el("a", { class: "button", href }, label);
}
