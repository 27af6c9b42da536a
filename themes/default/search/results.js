// The list of search results. Rows and their excerpts are fetched as they come into view.
/* global all, cached, element, excerpt, fetchArticle, highlighted, markOnArrival, sectionText, siteUrl */
/* exported ResultList */

class ResultList {
  static BATCH = 8;
  /** There, each page in a batch is a file to fetch, and each keystroke brings other pages. */
  static PAGES_OF_LARGE_INDEX = 3;
  /** Results that the next keystroke replaces are not worth an excerpt. */
  static EXCERPT_DELAY_MS = 250;

  article = cached(fetchArticle);
  /** @type {Map<Element, () => Promise<void>>} What to do when a row is first seen. */
  pending = new Map();

  /**
   * @param {HTMLElement} list
   * @param {HTMLElement} input
   */
  constructor(list, input) {
    this.list = list;
    this.input = input;
    this.observer = new IntersectionObserver((entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        this.observer.unobserve(target);
        // A row without its excerpt still leads to its section.
        setTimeout(
          () =>
            this.pending
              .get(target)?.()
              .catch(() => {}),
          ResultList.EXCERPT_DELAY_MS,
        );
      }
    });
  }

  /**
   * The first rows for `hits`. The last of them brings the next ones when it is seen.
   * @param {SearchIndex} index
   * @param {Hit[]} hits
   * @param {Terms} terms
   * @returns {Promise<Map<Element, () => Promise<void>>>}
   */
  async rows(index, hits, terms) {
    const first = hits.slice(0, ResultList.BATCH);
    const fewPages = [...new Set(first.map((hit) => hit.page))].slice(0, ResultList.PAGES_OF_LARGE_INDEX);
    const end = index.isLarge ? first.findIndex((hit) => !fewPages.includes(hit.page)) : -1;
    const batch = end < 0 ? first : first.slice(0, end);
    const pages = await Promise.all(batch.map((hit) => index.page(hit.page)));
    return new Map(
      batch.map(({ page, section }, at) => {
        const [url, trail, sections] = pages[at];
        const [id, heading] = sections[section];
        const place = section > 0 ? [...trail, sections[0][1]] : trail;
        const text = element("span", { class: "excerpt" });
        const row = element(
          "a",
          {
            role: "option",
            tabindex: "-1",
            id: `gb-result-${page}-${section}`,
            href: siteUrl(id ? `${url}#${id}` : url),
          },
          element("small", {}, place.join(" › ")),
          element("strong", {}, ...highlighted(heading, terms)),
          text,
        );
        const nextId = sections[section + 1]?.[0];
        row.addEventListener("click", () => markOnArrival(row, { id, nextId, terms }));
        const whenSeen = async () => {
          if (at === batch.length - 1) {
            const more = await this.rows(index, hits.slice(batch.length), terms);
            if (row.isConnected) this.append(more);
          }
          text.append(...excerpt(sectionText(await this.article(url), id, nextId), terms));
        };
        return [row, whenSeen];
      }),
    );
  }

  /** @param {Map<Element, () => Promise<void>>} rows */
  replace(rows) {
    this.abandon();
    this.list.replaceChildren();
    this.list.hidden = rows.size === 0;
    this.input.ariaExpanded = String(rows.size > 0);
    this.input.removeAttribute("aria-activedescendant");
    this.append(rows);
    this.move(1);
  }

  /** @param {Map<Element, () => Promise<void>>} rows */
  append(rows) {
    for (const [row, whenSeen] of rows) {
      this.list.append(row);
      this.pending.set(row, whenSeen);
      this.observer.observe(row);
    }
  }

  /** Fetches nothing more for the rows that are shown. */
  abandon() {
    this.observer.disconnect();
    this.pending.clear();
  }

  /** @returns {HTMLElement | undefined} */
  selected() {
    return all('[aria-selected="true"]', this.list)[0];
  }

  /** @param {1 | -1} step */
  move(step) {
    const from = this.selected();
    const to = from ? (step > 0 ? from.nextElementSibling : from.previousElementSibling) : this.list.firstElementChild;
    if (!to) return;
    from?.removeAttribute("aria-selected");
    to.ariaSelected = "true";
    to.scrollIntoView({ block: "nearest" });
    this.input.setAttribute("aria-activedescendant", to.id);
  }
}
