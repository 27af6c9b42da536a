// Excerpts are cut from the pages themselves, so the index holds no second copy of the text.
/* global all, element, fetchText */
/* exported fetchArticle, sectionRange, sectionText, occurrences, excerpt, highlighted */

/**
 * For each word of a query, the ways in which a page may spell it. `delet*` is every word that starts so.
 * @typedef {string[][]} Terms
 */

/** @param {string} url from the top of the site */
async function fetchArticle(url) {
  // A template's content is inert: it runs no script and loads no image.
  const template = element("template", {});
  template.innerHTML = await fetchText(url);
  const article = template.content.querySelector("article") ?? template.content;
  for (const unread of all("script, style, thead, .checked", article)) unread.remove();
  for (const block of all("td, th, br, p, li, pre, figcaption, summary", article)) block.after(" ");
  return article;
}

/**
 * @param {ParentNode} article
 * @param {string} id of the section's heading; empty for the top of the page
 * @param {string | undefined} nextId
 */
function sectionRange(article, id, nextId) {
  const headings = all(":is(h1, h2, h3, h4, h5, h6)[id]", article);
  const end = headings.findIndex((heading) => heading.id === nextId);
  const start = id ? headings.find((heading) => heading.id === id) : end === 0 ? undefined : headings[0];
  const range = document.createRange();
  range.selectNodeContents(article);
  if (start) range.setStartAfter(start);
  if (end >= 0) range.setEndBefore(headings[end]);
  return range;
}

/** @param {Parameters<typeof sectionRange>} section */
function sectionText(...section) {
  return sectionRange(...section)
    .toString()
    .replace(/\s+/g, " ")
    .trim();
}

/**
 * Where the terms are a word or a part of one, and for which word of the query each stands.
 * @param {string} text
 * @param {Terms} terms
 */
function occurrences(text, terms) {
  const pattern = (/** @type {string} */ term) =>
    term
      .replace(/[.+]/g, "\\$&")
      .replace(/(?<=\d)([kmgtp])b$/, "\\s?$1i?b")
      .replaceAll("*", "\\p{L}*")
      .replaceAll(" ", "[\\s_-]*");
  const groups = terms.map(
    (ways) =>
      `(${
        ways
          .toSorted((a, b) => b.length - a.length)
          .map(pattern)
          .join("|") || "(?!)"
      })s?`,
  );
  const places = [...text.matchAll(new RegExp(groups.join("|") || "(?!)", "giu"))].filter(({ 0: found, index }) => {
    const startsPart = !/[a-z\d]/i.test(text[index - 1] ?? "") || (/^[A-Z]/.test(found) && found.length > 2);
    const next = text[index + found.length] ?? "";
    return startsPart && !(found.length > 2 ? /[a-z]/ : /\w/).test(next);
  });
  return places.map((place) => ({ found: place[0], index: place.index, word: place.slice(1).findIndex(Boolean) }));
}

/**
 * The stretch of text that holds most of the terms.
 * @param {string} text
 * @param {Terms} terms
 */
function excerpt(text, terms) {
  const [LEAD, LENGTH, MOST_PLACES] = [35, 170, 200];
  const places = occurrences(text, terms).slice(0, MOST_PLACES);
  let best = { index: 0, worth: 0 };
  for (const { index } of places) {
    const near = places.filter((place) => place.index >= index && place.index < index + LENGTH - 2 * LEAD);
    const worth = new Set(near.map((place) => place.word)).size;
    if (worth > best.worth) best = { index, worth };
  }
  const start = best.index > LEAD ? Math.min(text.indexOf(" ", best.index - LEAD) + 1 || best.index, best.index) : 0;
  const rest = text.slice(start);
  const shown = rest.length > LENGTH ? `${rest.slice(0, LENGTH).replace(/ \S{0,20}$/, "")} …` : rest;
  return highlighted(start > 0 ? `… ${shown}` : shown, terms);
}

/**
 * @param {string} text
 * @param {Terms} terms
 */
function highlighted(text, terms) {
  let end = 0;
  const pieces = occurrences(text, terms).flatMap(({ found, index }) => {
    const before = text.slice(end, index);
    end = index + found.length;
    return [before, element("mark", {}, found)];
  });
  return [...pieces, text.slice(end)];
}
