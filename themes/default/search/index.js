// Reads the index that `crates/site/src/search` writes, fetching only the shards that a query needs.
/* global siteUrl */
/* exported SearchIndex, cached, fetchText */

/**
 * @typedef {object} Manifest
 * @property {string} version
 * @property {string} pages for each page, a digit for the length of each section
 * @property {number[]} news the pages that are posts
 * @property {number} pagesPerFile
 * @property {string[]} shards
 * @property {number} wordLists
 * @property {{ fillers: string[], light: string[], synonyms: [same: string[], asking: string[]][] }} language
 *
 * @typedef {[url: string, trail: string[], sections: [id: string, heading: string][]]} IndexedPage
 * @typedef {[term: string, postings: string]} IndexedTerm
 *
 * @typedef {object} Posting how a section uses a term
 * @property {number} section counted through the whole site
 * @property {number} prose
 * @property {number} listed in tables and code
 * @property {number} heading the number of words in the heading, if it is one of them
 * @property {number} lead 1 if it opens an item or is in the title of a block
 * @property {number} links to the page that have it
 * @property {number} about 1 if the page's description or tags have it
 * @property {number} place 1 if the page's address or trail has it
 */

/**
 * Loads each key once. A failure is forgotten, so that the next call tries again.
 * @template T
 * @param {(key: string) => Promise<T>} load
 * @returns {(key: string) => Promise<T>}
 */
function cached(load) {
  /** @type {Map<string, Promise<T>>} */
  const loads = new Map();
  return (key) => {
    const known = loads.get(key);
    if (known) return known;
    const loading = load(key);
    loads.set(key, loading);
    loading.catch(() => loads.delete(key));
    return loading;
  };
}

/**
 * @param {string} path from the top of the site
 * @param {RequestInit} [options]
 */
async function fetchText(path, options) {
  const response = await fetch(siteUrl(path), options);
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response.text();
}

class SearchIndex {
  /** A short prefix spans many shards. The first few hold enough until more is typed. */
  static MOST_SHARDS = 3;
  /** The character that stands for the digit 0. */
  static ZERO = 63;

  static async open() {
    return new SearchIndex(JSON.parse(await fetchText("gresbook/search/index.json", { cache: "no-cache" })));
  }

  /** @param {Manifest} manifest */
  constructor(manifest) {
    this.manifest = manifest;
    this.lines = cached(async (name) =>
      (await fetchText(`gresbook/search/${name}.txt?${manifest.version}`)).split("\n"),
    );
    /** Each key of a query would fetch something new, so a large index is asked for less. */
    this.isLarge = manifest.shards.length > 60;

    /** Through the whole site. @type {{ page: number, length: number }[]} */
    this.sections = [];
    this.pages = manifest.pages.split(" ").map((digits, page) => {
      const lengths = [...digits].map((digit) => 2 ** ((digit.charCodeAt(0) - SearchIndex.ZERO) / 2));
      const first = this.sections.length;
      for (const length of lengths) this.sections.push({ page, length });
      return {
        first,
        end: this.sections.length,
        length: lengths.reduce((sum, length) => sum + length, 0),
        isNews: false,
      };
    });
    for (const page of manifest.news) this.pages[page].isNews = true;
    this.length = this.pages.reduce((sum, page) => sum + page.length, 0);
  }

  /**
   * The terms of three characters or more that start with `prefix`.
   * @param {string} prefix
   * @param {number} mostShards
   */
  async terms(prefix, mostShards = SearchIndex.MOST_SHARDS) {
    const { shards } = this.manifest;
    const first = Math.max(
      0,
      shards.findLastIndex((start) => start <= prefix),
    );
    const spanned = shards.slice(first, first + mostShards).filter((start, at) => at === 0 || start.startsWith(prefix));
    const lines = await Promise.all(spanned.map((_, at) => this.lines(`terms-${first + at}`)));
    const found = lines.flat().filter((line) => line.startsWith(prefix));
    return /** @type {IndexedTerm[]} */ (found.map((line) => line.split(" ")));
  }

  /**
   * That term alone, if the index has it.
   * @param {string} term
   * @returns {Promise<IndexedTerm[]>}
   */
  async term(term) {
    const key = /^[!-}]{1,2}$/.test(term) ? `!${term}` : term;
    return (await this.terms(key, 1)).filter(([other]) => other === key).map(([, postings]) => [term, postings]);
  }

  /**
   * A list that holds every word with the same first letter as this one, or with the same last letter.
   * @param {string} term
   * @param {0 | -1} end
   */
  async wordsLike(term, end) {
    const count = this.manifest.wordLists;
    const letter =
      term
        .match(/[\p{L}\p{N}]/gu)
        ?.at(end)
        ?.codePointAt(0) ?? 0;
    return count ? this.lines(`words-${(letter % count) - end * count}`) : [];
  }

  /**
   * @param {number} number
   * @returns {Promise<IndexedPage>}
   */
  async page(number) {
    const { pagesPerFile } = this.manifest;
    return JSON.parse((await this.lines(`pages-${Math.floor(number / pagesPerFile)}`))[number % pagesPerFile]);
  }

  /**
   * @param {string} encoded
   * @returns {Generator<Posting>}
   */
  static *postings(encoded) {
    let at = 0;
    const next = () => {
      for (let value = 0, scale = 1; ; scale *= 32) {
        const digit = encoded.charCodeAt(at++) - SearchIndex.ZERO;
        value += (digit % 32) * scale;
        if (!(digit >= 32)) return value;
      }
    };
    for (let section = 0; at < encoded.length;) {
      section += next();
      const uses = next();
      yield {
        section,
        prose: uses & 7,
        listed: (uses >> 3) & 3,
        heading: (uses >> 5) & 7,
        lead: (uses >> 8) & 1,
        links: (uses >> 9) & 3,
        about: (uses >> 11) & 1,
        place: uses >> 12,
      };
    }
  }
}
