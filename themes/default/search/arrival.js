// Shows the match that a result stands for: marked, in view, and with its tab or folding block open.
/* global all, highlighted, occurrences, recall, remember, reveal, sectionRange */
/* exported markOnArrival */

/** @typedef {{ id: string, nextId: string | undefined, terms: Terms }} Match */

/**
 * The words are kept for the next page, and not put into its address, which readers pass on.
 * @param {HTMLAnchorElement} link a result that is being followed
 * @param {Match} match
 */
function markOnArrival({ pathname }, match) {
  remember("match", JSON.stringify({ pathname, ...match }), "sessionStorage");
  // A link within the page loads nothing, and has jumped by the next task.
  if (pathname === location.pathname) setTimeout(() => location.search || showMatch());
}

function showMatch() {
  const { pathname, id, nextId, terms } = JSON.parse(recall("match", "sessionStorage") || "{}");
  const [article] = all("article");
  remember("match", "", "sessionStorage");
  if (pathname !== location.pathname || !article) return;
  for (const old of all("mark.match", article)) old.replaceWith(...old.childNodes);
  article.normalize();

  const section = sectionRange(article, id, nextId);
  const heading = document.getElementById(id);
  if (heading) section.setStartBefore(heading);
  const best = markWords(section, terms);
  if (!best) return;
  reveal(best);
  const { top, bottom } = best.getBoundingClientRect();
  best.scrollIntoView({ block: top > 0.1 * innerHeight && bottom < 0.8 * innerHeight ? "nearest" : "center" });
}

/**
 * Marks the terms, and gives the first mark of the block that has most of the query's words.
 * @param {Range} section
 * @param {Terms} terms
 */
function markWords(section, terms) {
  const MOST_MARKED = 300;
  const walker = document.createTreeWalker(section.commonAncestorContainer, NodeFilter.SHOW_TEXT);
  const texts = [];
  for (let node = walker.nextNode(); node instanceof Text && texts.length < MOST_MARKED; node = walker.nextNode()) {
    const isRead =
      section.intersectsNode(node) && !node.parentElement?.closest("script, style, svg, math, form, [role=tablist]");
    if (isRead && occurrences(node.data, terms).length > 0) texts.push(node);
  }
  let best = { mark: /** @type {Element | undefined} */ (undefined), worth: 0 };
  const weighed = new Set();
  for (const text of texts) {
    const block = text.parentElement?.closest("p, li, tr, pre, dt, dd, summary, figcaption, h1, h2, h3, h4, h5, h6");
    const pieces = highlighted(text.data, terms);
    const marks = pieces.filter((piece) => piece instanceof Element);
    for (const mark of marks) mark.className = "match";
    text.replaceWith(...pieces);
    if (weighed.has(block)) continue;
    weighed.add(block);
    // Of two blocks that are as good, one that is open already comes first.
    const words = new Set(occurrences(block?.textContent ?? text.data, terms).map(({ word }) => word));
    const worth = words.size + (marks[0].checkVisibility() ? 0.5 : 0);
    if (worth > best.worth) best = { mark: marks[0], worth };
  }
  return best.mark;
}

// Until the page has loaded, the browser may still go to the section.
if (document.readyState === "complete") showMatch();
else addEventListener("pageshow", showMatch);
