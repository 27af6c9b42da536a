// Puts the sections that match a query in order: by BM25 for the page as a whole, and again for its best section.
/* global SearchIndex */
/* exported rankSections */

/**
 * @typedef {{ page: number, section: number, score: number }} Hit `section` counts from the top of the page
 * @typedef {{ pages: Float32Array, sections: Float32Array }} Scores
 */

/** @param {SearchIndex} index */
function noScores(index) {
  return { pages: new Float32Array(index.pages.length), sections: new Float32Array(index.sections.length) };
}

/**
 * From 0 towards 1 as uses mount, and more slowly in a longer text.
 * @param {number} uses
 * @param {number} half the uses that give a half in a text of the mean length
 * @param {number} length as a multiple of that mean
 */
function saturated(uses, half, length) {
  return uses / (uses + half * (0.4 + 0.6 * length));
}

/**
 * How well each page and each section answers to a sense of a word, and how much that sense tells.
 * @param {SearchIndex} index
 * @param {Sense} sense
 */
function scoreSense(index, { forms }) {
  // `named` says, up to 1, how far the term is the subject of a page or section.
  const [uses, named, scores] = [noScores(index), noScores(index), noScores(index)];
  let stresses = 0;
  for (const { postings, likeness } of forms) {
    for (const { section, prose, listed, heading, lead, links, about, place } of SearchIndex.postings(postings)) {
      const { page } = index.sections[section];
      // A short heading is about each of its words.
      const headed = heading && 0.6 + 0.4 / heading;
      const inText = prose + 0.5 * listed + about;
      uses.sections[section] += likeness * (inText + 0.5 * headed);
      uses.pages[page] += likeness * (inText + 2 * headed + 1.5 * lead + links);
      named.sections[section] = Math.max(named.sections[section], likeness * Math.max(headed, 0.3 * lead));
      if (section === index.pages[page].first) {
        const subject = Math.min(1, headed + 0.4 * (about + place) + 0.15 * links);
        named.pages[page] = Math.max(named.pages[page], likeness * subject);
      }
      if (heading || lead || links || about) stresses++;
    }
  }

  let holders = 0;
  const [meanPage, meanSection] = [index.length / index.pages.length, index.length / index.sections.length];
  index.pages.forEach(({ first, end, length }, page) => {
    if (!uses.pages[page] && !named.pages[page]) return;
    holders++;
    scores.pages[page] = saturated(uses.pages[page], 2, length / meanPage) + 0.6 * named.pages[page];
    for (let at = first; at < end; at++) {
      const own = saturated(uses.sections[at], 1.2, index.sections[at].length / meanSection) + 0.8 * named.sections[at];
      // What the page is about goes without saying in its sections.
      scores.sections[at] = Math.max(own, 0.5 * named.pages[page]);
    }
  });
  const rarity = 0.2 + Math.log((index.pages.length + 1) / (holders + 0.5));
  // A word that no author ever stressed may be rare only because it is idle, like `somehow`.
  return { ...scores, worth: rarity * (1 - 0.4 / (1 + stresses)) };
}

/**
 * A word counts by the best of its senses.
 * @param {SearchIndex} index
 * @param {WordMatch} match
 * @param {(sense: Sense) => ReturnType<typeof scoreSense>} scored
 */
function scoreWord(index, { senses, weight }, scored) {
  const word = { ...noScores(index), worth: 0 };
  for (const sense of senses) {
    const scores = scored(sense);
    // A rare word's common synonym stands for something rare.
    const worth = weight * sense.likeness * Math.sqrt(scores.worth * scored(senses[0]).worth);
    word.worth = Math.max(word.worth, worth);
    for (const kind of /** @type {const} */ (["pages", "sections"])) {
      scores[kind].forEach((score, at) => (word[kind][at] = Math.max(word[kind][at], worth * score)));
    }
  }
  return word;
}

/**
 * @param {SearchIndex} index
 * @param {WordMatch[]} matches
 * @returns {Hit[]}
 */
function rankSections(index, matches) {
  const [MOST_SECTIONS_OF_A_PAGE, LEAST_SHARE_OF_BEST] = [3, 0.2];
  const senses = [...new Set(matches.flatMap((match) => match.senses))];
  const scores = senses.map((sense) => scoreSense(index, sense));
  const words = matches.map((match) => scoreWord(index, match, (sense) => scores[senses.indexOf(sense)]));
  const worth = words.reduce((sum, word) => sum + word.worth, 0);
  /**
   * What has every word comes before what has much of one.
   * @param {keyof Scores} kind
   * @param {number} at
   */
  const total = (kind, at) => {
    let [sum, held] = [0, 0];
    for (const word of words) {
      sum += word[kind][at];
      if (word[kind][at]) held += word.worth;
    }
    return sum && sum * Math.sqrt(held / worth);
  };

  const hits = index.pages.flatMap(({ first, end, isNews }, page) => {
    const whole = total("pages", page);
    if (!whole) return [];
    const own = Array.from({ length: end - first }, (_, section) => ({
      section,
      score: total("sections", first + section),
    }));
    const best = own.sort((a, b) => b.score - a.score).slice(0, MOST_SECTIONS_OF_A_PAGE);
    const scale = ((whole + 0.7 * best[0].score) * (isNews ? 0.6 : 1)) / best[0].score;
    // A section that has nothing but its page's subject adds nothing to the best.
    const worthy = best.filter(({ score }) => score > 0.6 * best[0].score);
    return worthy.map(({ section, score }, at) => ({ page, section, score: score * scale * 0.8 ** at }));
  });
  hits.sort((a, b) => b.score - a.score || a.page - b.page || a.section - b.section);
  return hits.filter((hit) => hit.score > LEAST_SHARE_OF_BEST * hits[0].score);
}
