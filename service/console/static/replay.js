// Steps through a round without leaving the page. Each step is also an ordinary link.

const replay = document.querySelector(".replay");
const board = document.getElementById("board");
let wanted;

function mark(seq) {
  const moves = replay.querySelector(".moves");
  const move = document.getElementById(`move-${seq}`);
  moves.querySelector("[aria-current]")?.removeAttribute("aria-current");
  move.setAttribute("aria-current", "step");
  moves.scrollTop = move.offsetTop - (moves.clientHeight - move.clientHeight) / 2;
}

async function show(address) {
  wanted = address;
  const reply = await fetch(address);
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  if (wanted !== address) return;
  const focused = board.querySelector(":focus")?.rel;
  board.replaceChildren(...page.getElementById("board").children);
  if (focused) board.querySelector(`[rel=${focused}]`).focus({ preventScroll: true });
  document.getElementById("said").textContent = board.querySelector("[data-caption]").textContent;
  mark(new URL(address).searchParams.get("at"));
  history.replaceState(null, "", address);
}

const go = (link) => show(link.href).catch(() => location.assign(link.href));

function step(event, link) {
  if (!link || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
  event.preventDefault();
  go(link);
}

// A link to a move, from a fault or from another page, brings the board with it.
function followAnchor() {
  const link = replay.querySelector(`#move-${Number(location.hash.replace("#move-", ""))} [data-step]`);
  if (!link) return;
  document.getElementById("replay").scrollIntoView();
  go(link);
}

if (replay) {
  mark(replay.querySelector(".moves [aria-current] .seq").textContent);
  addEventListener("load", followAnchor);
  addEventListener("hashchange", followAnchor);
  replay.addEventListener("click", (event) => step(event, event.target.closest("[data-step]")));
  replay.addEventListener("keydown", (event) => {
    const rel = { ArrowLeft: "prev", ArrowRight: "next" }[event.key];
    step(event, rel && board.querySelector(`[rel=${rel}]`));
  });
}
