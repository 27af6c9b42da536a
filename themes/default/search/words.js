// Splits a query into words, by the rules that `crates/site/src/search/terms.rs` applies to pages.
/* exported queryWords, wordParts, wordStem, wordFits, isOneSlipApart */

/** @param {string} text */
function foldText(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "");
}

/**
 * Letter case is kept, since it shows where `MaxGRES` parts. `fine-tuning` is two words, as it may be on the page.
 * @param {string} query
 */
function queryWords(query) {
  const spaced = foldText(query)
    .replace(/(?<=\p{L})['’](s|t|m|d|re|ve|ll)\b|[\u2010-\u2015\u2212]/giu, " ")
    .replace(/(?<=\d ?[kmgtp])i(?=b\b)/gi, "")
    .replace(/[\u{2e80}-\u{10ffff}]/gu, " $& ");
  const words = spaced.match(/-{0,2}[\p{L}\p{N}][\p{L}\p{N}_:./+@-]*/gu) ?? [];
  return words
    .map((word) => word.replace(/[_:./@-]+$/, ""))
    .flatMap((word) => (/^\p{L}+-\p{L}+$/u.test(word) ? word.split("-") : word));
}

/** @param {string} word */
function wordParts(word) {
  return word.split(/[_:./+@-]+|(?<=[a-z])(?=[A-Z])|(?=[A-Z][a-z]{2})|(?<=^\d+)(?=[a-zA-Z]{2})/).filter(Boolean);
}

/**
 * An English word without its ending, so that `delete`, `deleted` and `deletion` find each other.
 * @param {string} term
 */
function wordStem(term) {
  if (!/^[a-z]+$/.test(term)) return term;
  return term
    .replace(/(?<=...)(ies|ied|(?<!s)s)$/, "")
    .replace(/((?<=....)(at(e|ed|ing|ion)|ion|ly|ment)|(?<=...)(ing|ed|e|y))$/, "")
    .replace(/(?<=..([^ls]))\1$|(?<=....l)l$/, "");
}

/**
 * Whether a query's term is this word of a synonym, where `delet*` stands for every word that starts so.
 * @param {string} word
 * @param {string} term
 */
function wordFits(word, term) {
  return word.endsWith("*") ? term.startsWith(word.slice(0, -1)) : [word, `${word}s`].includes(term);
}

/**
 * Whether one letter added, dropped, changed or swapped with the next turns one word into the other.
 * @param {string} a
 * @param {string} b
 */
function isOneSlipApart(a, b) {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const agreeAfter = (/** @type {number} */ inA, /** @type {number} */ inB) => a.slice(at + inA) === b.slice(at + inB);
  const swapped = a[at] === b[at + 1] && a[at + 1] === b[at] && agreeAfter(2, 2);
  return swapped || agreeAfter(1, 1) || agreeAfter(1, 0) || agreeAfter(0, 1);
}
