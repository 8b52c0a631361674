// Where there is room for a few letters only, names that start alike show the part that differs.

const graphemes = new Intl.Segmenter(undefined, { granularity: "grapheme" });

// Two labels must differ within this many letters.
const GLANCE = 4;

/** `Nguyễn Văn An` and `Nguyễn Văn Bình` are `An` and `Bình`. The order is kept. */
export function shortNames(names) {
  const spelt = names.map(lettersOf);
  const parts = spelt.map((name) => ownPart(name, longestShared(name, spelt)));
  const withInitials = whereAlike(parts, (part, index) => [spelt[index][0], ".", ...part]);
  const withSeats = whereAlike(withInitials, (part, index) => [
    `${index + 1}`,
    " ",
    ...parts[index],
  ]);
  return withSeats.map((letters) => letters.join(""));
}

function ownPart(name, shared) {
  if (shared < GLANCE) return name;
  const word = name.slice(0, -1).lastIndexOf(" ", shared) + 1;
  // A name that is all the start of another has no part of its own, so its last word stands.
  if (shared === name.length || shared - word < GLANCE) return name.slice(word);
  return [name[word], "…", ...name.slice(shared)];
}

function whereAlike(labels, mend) {
  const isAlike = (label) =>
    labels.some((other) => other !== label && glance(other) === glance(label));
  return labels.map((label, index) => (isAlike(label) ? mend(label, index) : label));
}

function glance(letters) {
  return letters.slice(0, GLANCE).join("");
}

function longestShared(name, names) {
  const lengths = names
    .filter((other) => other !== name)
    .map((other) => [...name, null].findIndex((letter, index) => letter !== other[index]));
  return Math.max(0, ...lengths);
}

function lettersOf(name) {
  return Array.from(graphemes.segment(name), ({ segment }) => segment);
}
