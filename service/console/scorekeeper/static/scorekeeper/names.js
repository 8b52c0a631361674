// Players' names: as the ledger takes them, and as they are shortened where they do not fit.

const graphemes = new Intl.Segmenter(undefined, { granularity: "grapheme" });

// Two labels must differ within this many letters.
const GLANCE = 4;

/**
 * An id has nothing that cannot be seen, such as the mark that colours an emoji. It has no `/`
 * either, but Malaysian names do (Ravi a/l Kumar), so its lookalike stands in.
 */
export function plainName(typed) {
  const spaced = typed.toWellFormed().replace(/[\s\p{Cc}]/gu, " ");
  const seen = spaced.replace(/[\p{Cf}\p{Default_Ignorable_Code_Point}\u2800]/gu, "");
  return seen.replace(/ +/g, " ").trim().normalize().replaceAll("/", "\u2215");
}

/** `Nguyễn Văn An` and `Nguyễn Văn Bình` are `An` and `Bình`. The order is kept. */
export function shortNames(names) {
  const spelt = names.map(lettersOf);
  const parts = spelt.map((name) => ownPart(name, longestShared(name, spelt)));
  const mended = (labels, mend) =>
    labels.map((label, seat) => {
      const others = [labels, spelt].flatMap((all) => all.toSpliced(seat, 1));
      const misleads = label !== spelt[seat] && others.some((other) => isAlike(label, other));
      return misleads ? [...mend(seat), ...parts[seat]] : label;
    });
  const withInitials = mended(parts, (seat) => [spelt[seat][0], "."]);
  return mended(withInitials, (seat) => [`${seat + 1}`, " "]).map((letters) => letters.join(""));
}

function ownPart(name, shared) {
  if (shared < GLANCE) return name;
  const word = name.slice(0, -1).lastIndexOf(" ", shared) + 1;
  // A name that is all the start of another has no part of its own, so its last word stands.
  if (shared === name.length || shared - word < GLANCE) return word ? name.slice(word) : name;
  return [name[word], "…", ...name.slice(shared)];
}

/** `Ali` would be taken for `Ali bin Omar`, so a label's end counts as a space. */
function isAlike(one, other) {
  const glance = (letters) => [...letters, " "].slice(0, GLANCE).join("");
  return glance(one) === glance(other);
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
