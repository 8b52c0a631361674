// Steps through a round without leaving the page. Each step is also an ordinary link.

const replay = document.querySelector(".replay");
const board = document.getElementById("board");
const STEPS = { prev: -1, next: 1, ArrowLeft: -1, ArrowRight: 1 };
// The move last asked for. Steps count from it, so none is lost while a board is on its way.
let wanted;
let loading;

const linkTo = (seq) => replay.querySelector(`#move-${Number(seq)} [data-step]`);

function mark(seq) {
  const moves = replay.querySelector(".moves");
  const move = document.getElementById(`move-${seq}`);
  wanted = Number(seq);
  moves.querySelector("[aria-current]")?.removeAttribute("aria-current");
  move.setAttribute("aria-current", "step");
  moves.scrollTop = move.offsetTop - (moves.clientHeight - move.clientHeight) / 2;
}

async function show(address, signal) {
  const reply = await fetch(address, { signal });
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  signal.throwIfAborted();
  const focused = board.querySelector(":focus")?.rel;
  board.replaceChildren(...page.getElementById("board").children);
  board.removeAttribute("aria-busy");
  if (focused) board.querySelector(`[rel=${focused}]`).focus({ preventScroll: true });
  document.getElementById("said").textContent = board.querySelector("[data-caption]").textContent;
}

function go(seq) {
  const address = linkTo(seq)?.href;
  if (!address) return;
  mark(seq);
  history.replaceState(null, "", address);
  board.setAttribute("aria-busy", "true");
  loading?.abort();
  const { signal } = (loading = new AbortController());
  show(address, signal).catch(() => signal.aborted || location.reload());
}

function step(event, seq) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
  event.preventDefault();
  go(seq);
}

// A link to a move, from a fault or from another page, brings the board with it.
function followAnchor() {
  const seq = location.hash.replace("#move-", "");
  if (!linkTo(seq)) return;
  document.getElementById("replay").scrollIntoView();
  go(seq);
}

if (replay) {
  mark(replay.querySelector(".moves [aria-current] .seq").textContent);
  addEventListener("load", followAnchor);
  addEventListener("hashchange", followAnchor);
  replay.addEventListener("click", (event) => {
    const link = event.target.closest("[data-step]");
    if (link) step(event, link.rel ? wanted + STEPS[link.rel] : link.textContent);
  });
  addEventListener("keydown", (event) => {
    // In these, the arrows move the caret or scroll.
    if (event.key in STEPS && !event.target.closest("input, .scroll")) {
      step(event, wanted + STEPS[event.key]);
    }
  });
}
