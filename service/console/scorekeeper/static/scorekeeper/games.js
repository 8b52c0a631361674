// The list of games: those that the ledger has, and those that are only on this phone so far.

import { tables } from "./api.js";
import { startApp, sync } from "./app.js";
import { waitingNote } from "./board.js";
import { fullLabel, netFigure } from "./labels.js";
import { catchUp } from "./outbox.js";
import { byId, el, fill, gameAddress, given } from "./page.js";
import { blankGame, changeGame, everyGame, watchGames } from "./store.js";
import { Table } from "./table.js";
import { _, basePointsNote, startOf } from "./words.js";

const GAMES_A_PAGE = 12;

const showsAway = new URLSearchParams(location.search).has("away");
let inView = GAMES_A_PAGE;
// The ledger's summary of each game, by id. Null until it has answered.
let listed = null;

/** The latest played first. */
async function games() {
  const known = new Map([...(listed?.keys() ?? [])].map((id) => [id, blankGame(id)]));
  for (const game of await everyGame()) {
    if (known.has(game.id) || game.log.length || game.waiting.length) known.set(game.id, game);
  }
  const playedAt = ({ id, log, waiting }) =>
    Date.parse(waiting.at(-1)?.at ?? listed?.get(id)?.last_event_at ?? log.at(-1).at);
  return [...known.values()].sort((a, b) => playedAt(b) - playedAt(a));
}

function wanted(all) {
  return all.filter((game) => game.isAway === showsAway);
}

/** Each game in view is copied, so that it opens with no signal. */
async function readGames() {
  const found = await tables({ game: "capsa", score_only: true, prefix: `${given.keeper}.` });
  const own = found.filter((summary) => summary.opened_by === given.keeper);
  listed = new Map(own.map((summary) => [summary.table, summary]));
  const isBehind = ({ id, log }) => log.length + 1 < listed.get(id)?.next_seq;
  const behind = wanted(await games())
    .slice(0, inView)
    .filter(isBehind);
  await Promise.all(behind.map(({ id }) => catchUp(id)));
  await show();
}

async function show() {
  const all = await games();
  const read = wanted(all)
    .slice(0, inView)
    .filter((game) => game.log.length || game.waiting.length);
  fill(byId("games"), read.map(card));
  byId("welcome").hidden = all.length > 0 || !listed;
  byId("earlier").hidden = wanted(all).length <= inView;
  byId("away").hidden = showsAway || !all.some((game) => game.isAway);
}

function card(game) {
  const table = Table.expected(game);
  const stored = new Table(game.log);
  const { standings } = stored.terms ? stored : table;
  const lines = standings.map(({ player, net }) =>
    el("div", {}, el("dt", {}, fullLabel(table, player)), el("dd", {}, netFigure(table, net))),
  );
  const chips = [
    game.waiting.length > 0 && el("span", { class: "chip warn" }, _("Waiting")),
    !table.isOpen && el("span", { class: "chip" }, _("Ended")),
  ];
  const rounds = _("Rounds: {count}", { count: stored.counted.length });
  const move = () => changeGame(game.id, (stored) => (stored.isAway = !showsAway)).then(sync);
  return el(
    "li",
    { class: "panel" },
    el("h2", {}, el("a", { href: gameAddress(game.id) }, startOf(table)), chips),
    el("dl", {}, lines),
    waitingNote(game) && el("p", { class: "hint behind" }, waitingNote(game)),
    el(
      "footer",
      {},
      el("p", { class: "hint" }, `${rounds} · ${basePointsNote(table)}`),
      el("button", { onclick: move }, showsAway ? _("Bring it back") : _("Put away")),
    ),
  );
}

byId("earlier").onclick = () => {
  inView += GAMES_A_PAGE;
  show();
  sync();
};
byId("heading").hidden = showsAway;
byId("heading-away").hidden = !showsAway;

watchGames(show);
await show();
startApp(readGames);
