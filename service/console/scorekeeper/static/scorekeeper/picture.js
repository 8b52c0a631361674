// The standings as a PNG, to share or to keep.

import { caption, progress } from "./board.js";
import { el } from "./page.js";
import { decimalsOf, signed } from "./words.js";
import { wrap } from "./wrap.js";

const WIDTH = 1080;
const MARGIN = 56;
const PADDING = 36;
const GAP = 20;
const HEAD = 270;
const WARNING = 70;
const FOOT = 96;
const BADGE = 36;
const NAME_LEFT = MARGIN + 2 * (PADDING + BADGE) - 8;
const FIGURE_RIGHT = WIDTH - MARGIN - PADDING;
const WIDEST_FIGURE = 340;
const NAME_SIZES = [56, 48, 42, 36];
// Room for the two accents that a Vietnamese capital can carry.
const LEADING = 1.35;

/** `warning` says what the standings leave out, if anything. */
export async function sharePicture(table, warning) {
  const png = await new Promise((done) => draw(table, warning).toBlob(done));
  // Swedish writes a day as ISO 8601 does.
  const day = new Date(table.terms.at).toLocaleDateString("sv");
  const file = new File([png], `capsa-${day}.png`, { type: png.type });
  if (navigator.canShare?.({ files: [file] })) {
    try {
      return await navigator.share({ files: [file] });
    } catch (error) {
      // The person has closed the share sheet, or it is open already.
      if (["AbortError", "InvalidStateError"].includes(error.name)) return;
    }
  }
  el("a", { href: URL.createObjectURL(file), download: file.name }).click();
}

function draw(table, warning) {
  const canvas = el("canvas", { width: WIDTH, lang: document.documentElement.lang });
  const pen = canvas.getContext("2d");
  const written = (line) => ({ ...line, figure: signed(line.net, decimalsOf(table)) });
  const cards = layOut(pen, table.standings.map(written));
  let top = warning ? HEAD + WARNING : HEAD;
  canvas.height = cards.reduce((height, card) => height + card.height + GAP, top + FOOT);
  pen.textBaseline = "middle";
  pen.fillStyle = colour("felt");
  pen.fillRect(0, 0, WIDTH, canvas.height);
  const across = { room: WIDTH - 2 * MARGIN, ink: "accent-soft" };
  const note = [caption(table), progress(table)].filter(Boolean).join(" · ");
  write(pen, "Capsa Susun", MARGIN, 116, { ...across, size: 84, weight: 700, ink: "gold" });
  write(pen, note, MARGIN, 200, { ...across, size: 36 });
  const loud = { ...across, size: 44, weight: 700, ink: "gold" };
  if (warning) write(pen, warning, MARGIN, 200 + WARNING, loud);
  write(pen, "chan-ledger", WIDTH / 2, canvas.height - 60, {
    ...across,
    size: 28,
    align: "center",
  });
  for (const card of cards) {
    drawCard(pen, card, top);
    top += card.height + GAP;
  }
  return canvas;
}

/** A name is never cut: it gets the largest size that takes two lines, or else more lines. */
function layOut(pen, standings) {
  setFont(pen, 64, 700);
  const widest = Math.max(...standings.map(({ figure }) => pen.measureText(figure).width));
  const figureSize = Math.floor(64 * Math.min(1, WIDEST_FIGURE / widest));
  const room = FIGURE_RIGHT - Math.min(widest, WIDEST_FIGURE) - PADDING - NAME_LEFT;
  return standings.map((standing) => {
    const settings = NAME_SIZES.map((size) => {
      setFont(pen, size, 600);
      return { size, lines: wrap(standing.player, (text) => pen.measureText(text).width <= room) };
    });
    const { size, lines } = settings.find((each) => each.lines.length <= 2) ?? settings.at(-1);
    const height = Math.ceil(Math.max(2 * BADGE, lines.length * size * LEADING)) + 2 * PADDING;
    return { ...standing, size, lines, height, room, figureSize };
  });
}

function drawCard(pen, { rank, net, figure, size, lines, height, room, figureSize }, top) {
  const [middle, badge] = [top + height / 2, MARGIN + PADDING + BADGE];
  const leads = rank === 1 && net > 0;
  fill(pen, leads ? "warn-soft" : "panel", MARGIN, top, WIDTH - 2 * MARGIN, height, 28);
  fill(pen, leads ? "gold" : "line", badge - BADGE, middle - BADGE, 2 * BADGE, 2 * BADGE, BADGE);
  write(pen, `${rank}`, badge, middle + 3, { size: 40, weight: 700, align: "center" });
  lines.forEach((line, index) => {
    const y = middle + 3 + (index - (lines.length - 1) / 2) * size * LEADING;
    write(pen, line, NAME_LEFT, y, { size, weight: 600, room });
  });
  const style = { size: figureSize, weight: 700, align: "right" };
  const ink = net > 0 ? "good" : net < 0 ? "bad" : "muted";
  write(pen, figure, FIGURE_RIGHT, middle + 3, { ...style, ink });
}

function fill(pen, ink, ...shape) {
  pen.fillStyle = colour(ink);
  pen.beginPath();
  pen.roundRect(...shape);
  pen.fill();
}

function write(pen, text, x, y, { size, weight = 400, ink = "ink", align = "left", room }) {
  setFont(pen, size, weight);
  pen.fillStyle = colour(ink);
  pen.textAlign = align;
  pen.fillText(text, x, y, room);
}

function setFont(pen, size, weight) {
  pen.font = `${weight} ${size}px ${getComputedStyle(document.body).fontFamily}`;
}

function colour(name) {
  return getComputedStyle(document.body).getPropertyValue(`--${name}`);
}
