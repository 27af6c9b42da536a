// Finds the terms of the index that a query's words may stand for.
/* global isOneSlipApart, queryWords, wordFits, wordParts, wordStem */
/* exported matchQuery */

/**
 * @typedef {{ postings: string, likeness: number }} Form a term, and how like the others it is, up to 1
 *
 * @typedef {object} Sense terms that count as one, such as a word with each of its endings
 * @property {Form[]} forms
 * @property {number} likeness to the word that was typed, up to 1
 * @property {string[]} shown what to mark in a page
 *
 * @typedef {object} WordMatch
 * @property {string} word
 * @property {number} weight how much it says of the answer, up to 1
 * @property {Sense[]} senses the closest first
 * @property {string} [correction]
 */

/**
 * The words of a query that are no fillers, each once.
 * @param {SearchIndex} index
 * @param {string} query
 * @returns {Promise<WordMatch[]>}
 */
async function matchQuery(index, query) {
  const [MOST_WORDS, LIGHT] = [24, 0.3];
  const { fillers, light } = index.manifest.language;
  const words = queryWords(query).slice(0, MOST_WORDS);
  const terms = words.map((word) => word.toLowerCase());
  const ignored = terms.every((term) => fillers.includes(term)) ? [] : fillers;
  const phrases = Promise.all([...synonymsIn(index, terms), ...compoundsIn(index, terms, ignored)]);

  const matchAt = async (/** @type {string} */ term, /** @type {number} */ at) => {
    if (ignored.includes(term) || terms.indexOf(term) < at) return [];
    const isUnfinished = at === terms.length - 1 && !/[\s?.]$/.test(query);
    const [own, found] = await Promise.all([sensesOf(index, term, isUnfinished), phrases]);
    const holding = found.filter(({ start, end, forms }) => start <= at && at < end && forms.length > 0);
    // `long` is light alone, but not in `how long`.
    const weight = light.includes(term) && !holding.some(({ start, end }) => end - start > 1) ? LIGHT : 1;
    const match = { word: words[at], weight, senses: [...own, ...holding] };
    return match.senses.length > 0 ? [match] : mend(index, match);
  };
  return (await Promise.all([...terms.map(matchAt), phrases.then(() => [])])).flat();
}

/**
 * @param {IndexedTerm[]} terms
 * @returns {Form[]}
 */
function asForms(terms, likeness = 1) {
  return terms.map(([, postings]) => ({ postings, likeness }));
}

/**
 * A sense for each run of the terms that the table of synonyms has.
 * @param {SearchIndex} index
 * @param {string[]} terms
 */
function synonymsIn(index, terms) {
  return index.manifest.language.synonyms.flatMap(([shown, asking], group) =>
    [...shown, ...asking].flatMap((phrase) => {
      const words = phrase.split(" ");
      const start = terms.findIndex((_, from) => words.every((word, at) => wordFits(word, terms[from + at] ?? "")));
      if (start < 0) return [];
      const sense = { start, end: start + words.length, likeness: words.length > 1 ? 1 : 0.7, shown };
      return index.term(`~${group}`).then((found) => ({ ...sense, forms: asForms(found) }));
    }),
  );
}

/**
 * A sense for each two terms as a page might join them: `node list` as `nodelist`, `node-list` or `node_list`.
 * @param {SearchIndex} index
 * @param {string[]} terms
 * @param {string[]} ignored
 */
function compoundsIn(index, terms, ignored) {
  return terms.slice(1).flatMap((second, start) => {
    const first = terms[start];
    if (ignored.includes(first) || ignored.includes(second) || second.length < 2) return [];
    const sense = { start, end: start + 2, likeness: 1, shown: [`${first} ${second}`] };
    const looked = ["", "-", "_"].map((joiner) => index.term(first + joiner + second));
    return Promise.all(looked).then((found) => ({ ...sense, forms: asForms(found.flat()) }));
  });
}

/**
 * The term with any ending, and the longer terms that start with it.
 * @param {SearchIndex} index
 * @param {string} term
 * @param {boolean} isUnfinished whether it may still be being typed
 * @returns {Promise<Sense[]>}
 */
async function sensesOf(index, term, isUnfinished) {
  const stem = wordStem(term);
  const isLong = term.replace(/^-+/, "").length >= (isUnfinished && !index.isLarge ? 2 : 3);
  const [exact, near] = await Promise.all([index.term(term), isLong ? index.terms(stem) : []]);
  const kin = near.filter(([other]) => other !== term && wordStem(other) === stem);
  const longer = near.filter(([other]) => other.startsWith(term) && wordStem(other) !== stem);

  const forms = [...asForms(exact), ...asForms(kin, 0.8)];
  const whole = { forms, likeness: 1, shown: [term, ...kin.map(([other]) => other)] };
  const begun = { forms: asForms(longer), likeness: forms.length > 0 ? 0.3 : 0.8, shown: [`${term}*`] };
  return (isUnfinished || forms.length === 0 ? [whole, begun] : [whole]).filter((sense) => sense.forms.length > 0);
}

/**
 * Tries a word that no page has with one slip forgiven, then by its parts.
 * @param {SearchIndex} index
 * @param {WordMatch} match
 * @returns {Promise<WordMatch[]>}
 */
async function mend(index, match) {
  const MOST_PARTS = 8;
  const corrections = await correctionsOf(index, match.word.toLowerCase());
  if (corrections.length > 0) {
    const forms = [...asForms(corrections.slice(0, 1)), ...asForms(corrections.slice(1), 0.4)];
    const shown = corrections.map(([term]) => term);
    return [{ ...match, senses: [{ forms, likeness: 0.7, shown }], correction: shown[0] }];
  }
  const words = wordParts(match.word).slice(0, MOST_PARTS);
  if (words[0] === match.word) return [match];
  const telling = words.filter((word) => !index.manifest.language.fillers.includes(word.toLowerCase()));
  const parts = await Promise.all(
    telling.map(async (word) => ({ ...match, word, senses: await sensesOf(index, word.toLowerCase(), false) })),
  );
  return parts.length > 0 && parts.every((part) => part.senses.length > 0) ? parts : [match];
}

/**
 * The words that are one slip from a term, or failing those start so. The commonest, and so the likeliest, is first.
 * @param {SearchIndex} index
 * @param {string} term
 */
async function correctionsOf(index, term) {
  const MOST_CORRECTIONS = 3;
  if (term.replace(/^-+/, "").length < (index.isLarge ? 4 : 3) || !/\p{L}/u.test(term)) return [];
  const isWhole = (/** @type {string} */ other) => isOneSlipApart(term, other);
  const startsAlike = (/** @type {string} */ other) =>
    term.length >= 5 && [-1, 0, 1].some((more) => isWhole(other.slice(0, term.length + more)));
  // People seldom slip on the first letter.
  const sameStart = await index.wordsLike(term, 0);
  let words = sameStart.filter(isWhole);
  if (words.length === 0) words = sameStart.filter(startsAlike).sort((a, b) => a.length - b.length);
  if (words.length === 0) words = (await index.wordsLike(term, -1)).filter(isWhole);
  const found = await Promise.all(words.slice(0, MOST_CORRECTIONS).map((word) => index.term(word)));
  return found.flat().sort((a, b) => b[1].length - a[1].length);
}
