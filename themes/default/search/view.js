// The search dialog: its keys, its results and its status line. The files of this folder are published as one, with common.js.
/* global ResultList, SearchIndex, all, cached, matchQuery, rankSections */

for (const dialog of /** @type {HTMLDialogElement[]} */ (all("dialog.search"))) {
  const input = /** @type {HTMLInputElement} */ (dialog.querySelector("input"));
  const [status] = all(".search-status", dialog);
  const results = new ResultList(all(".search-results", dialog)[0], input);
  const hint = status.textContent;
  let openIndex = cached(SearchIndex.open);
  let shown = Promise.resolve();

  /**
   * @param {WordMatch[]} matches
   * @param {Hit[]} hits
   */
  const summary = (matches, hits) => {
    if (matches.length === 0) return hint;
    if (hits.length === 0) return "No results.";
    const notes = matches.map(({ word, correction, senses }) => {
      return correction ? ` Read “${word}” as “${correction}”.` : senses.length ? "" : ` No page has “${word}”.`;
    });
    return `${hits.length} ${hits.length === 1 ? "result" : "results"}.${notes.join("")}`;
  };

  const update = async () => {
    const query = input.value;
    results.abandon();
    let [rows, message] = [new Map(), "The search index could not be loaded. Check your connection and type again."];
    try {
      const index = await openIndex("");
      // A word's first two letters would fetch much, and are seldom the end of a query. `80 GB` is.
      if (index.isLarge && /\D \p{L}{1,2}$/u.test(query)) await new Promise((resume) => setTimeout(resume, 200));
      if (query !== input.value) return;
      const matches = await matchQuery(index, query);
      if (query !== input.value) return;
      const hits = rankSections(index, matches);
      const terms = matches.map(({ senses }) => senses.flatMap((sense) => sense.shown));
      [rows, message] = [await results.rows(index, hits, terms), summary(matches, hits) ?? ""];
    } catch {
      // The site may have been published again since the index was opened.
      openIndex = cached(SearchIndex.open);
    }
    if (query !== input.value) return;
    results.replace(rows);
    status.textContent = message;
    dialog.dataset.query = query;
  };

  const follow = () => shown.then(() => results.selected()?.click());
  input.addEventListener("input", () => (shown = update()));
  input.addEventListener("keydown", (event) => {
    if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Enter") follow();
    else results.move(event.key === "ArrowDown" ? 1 : -1);
  });

  if (input.value) shown = update();
  else if (dialog.open) openIndex("").catch(() => {});
  if ("entered" in dialog.dataset) follow();
}
