// The page that starts a game. Its form is remembered, so the next game starts from this one's.

import { startApp } from "./app.js";
import { startGame } from "./outbox.js";
import { byId, gameAddress, given } from "./page.js";
import { Mistake, opening, players } from "./setup_events.js";
import * as form from "./setup_form.js";

const TYPED = `scorekeeper ${given.keeper}`;

byId("setup").onsubmit = async (event) => {
  event.preventDefault();
  try {
    const [names, terms] = [players(byId("setup")), opening(byId("setup"))];
    byId("fields").disabled = true;
    location.replace(gameAddress(await startGame(terms, names)));
  } catch (error) {
    byId("fields").disabled = false;
    if (!(error instanceof Mistake)) throw error;
    form.pointOut(error);
  }
};

form.start(JSON.parse(localStorage.getItem(TYPED))?.typed, (typed) =>
  localStorage.setItem(TYPED, JSON.stringify({ typed })),
);
byId("fields").disabled = false;
startApp();
