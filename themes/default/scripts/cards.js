// On a phone, each row of a hand-written table that does not fit becomes a card, as a generated table's rows do.
/* global all */

{
  /** A cell with more characters than this is prose, which cannot be read in a column of a few letters. */
  const PROSE = 40;
  /** @type {WeakMap<Element, number>} */
  const widths = new WeakMap();
  // A table in a shut tab has no width until the tab opens.
  const observer = new ResizeObserver((entries) => {
    for (const { target: box } of entries.filter(({ target }) => widths.get(target) !== target.clientWidth)) {
      widths.set(box, box.clientWidth);
      requestAnimationFrame(() => {
        box.classList.remove("stacked");
        box.classList.toggle("stacked", box.scrollWidth > box.clientWidth);
      });
    }
  });

  // A cell that spans others has no one heading or row.
  for (const box of all(".table:has(> table:not(.generated) > thead):not(:has([colspan], [rowspan]))")) {
    const titles = all("thead th", box).map((header) => header.textContent?.trim() ?? "");
    for (const cell of /** @type {HTMLTableCellElement[]} */ (all("tbody td", box))) {
      cell.dataset.label = titles[cell.cellIndex] ?? "";
      cell.classList.toggle("prose", (cell.textContent ?? "").length > PROSE);
    }
    observer.observe(box);
  }
}
