// Breaking text into lines for a canvas, which does not wrap.

const words = new Intl.Segmenter(undefined, { granularity: "word" });
const letters = new Intl.Segmenter(undefined, { granularity: "grapheme" });

/** Between words where it can, and never between a letter and its accents or inside an emoji. */
export function wrap(text, fits) {
  const pieces = split(words, text).flatMap((word) => (fits(word) ? [word] : split(letters, word)));
  const lines = [""];
  for (const piece of pieces) {
    const longer = lines.at(-1) + piece;
    if (!lines.at(-1) || fits(longer.trimEnd())) lines[lines.length - 1] = longer;
    else lines.push(piece);
  }
  return lines.map((line) => line.trim());
}

function split(segmenter, text) {
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}
