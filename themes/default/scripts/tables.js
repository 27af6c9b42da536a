// Sorts a table by a column: rising, then falling, then as the author wrote it.
/* global all, element, recall, remember */

{
  const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

  /** What a unit multiplies by, so that `1 TB` follows `512 GB` and `2 days` follows `12 hours`. */
  const SCALES = /** @type {[RegExp, number][]} */ ([
    [/^k(i?b)?\b/i, 2 ** 10],
    [/^(M|[Mm]i?[Bb])\b/, 2 ** 20],
    [/^g(i?b)?\b/i, 2 ** 30],
    [/^t(i?b)?\b/i, 2 ** 40],
    [/^p(i?b)?\b/i, 2 ** 50],
    [/^million/i, 2 ** 20],
    [/^(m\b|min)/i, 60],
    [/^h((ou)?rs?)?\b/i, 3600],
    [/^d(ays?)?\b/i, 86400],
    [/^w(eeks?)?\b/i, 7 * 86400],
    [/^months?\b/i, 30 * 86400],
    [/^y(ears?)?\b/i, 365 * 86400],
  ]);

  /**
   * The quantity that a cell starts with, or NaN.
   * @param {HTMLElement | undefined} cell
   * @param {string} text
   */
  const quantity = (cell, text) => {
    if (cell?.dataset.sort) return Number(cell.dataset.sort);
    if (/^(unlimited|infinite|no limit|∞)$/i.test(text)) return Number.MAX_VALUE;
    const time = text.match(/^(?:(\d+)-)?(\d+):(\d\d):(\d\d)$/);
    if (time) return [86400, 3600, 60, 1].reduce((sum, unit, at) => sum + unit * Number(time[at + 1] ?? 0), 0);
    const [, number = "", unit = ""] = text.match(/^(?:[~≈<>≤≥]\s*|up to )?(-?\d[\d,]*(?:\.\d+)?)\s*(.*)/is) ?? [];
    return parseFloat(number.replaceAll(",", "")) * (SCALES.find(([name]) => name.test(unit))?.[1] ?? 1);
  };

  /**
   * Whether 1.10 follows 1.2. A column of amounts would say 1.1, or else 1.20.
   * @param {string} title
   * @param {string[]} texts
   */
  const areVersions = (title, texts) => {
    const fractions = texts.flatMap((text) => text.match(/^\d+\.(\d+)$/)?.[1] ?? []);
    const isPadded = (/** @type {string} */ one) =>
      /[1-9]0$/.test(one) && fractions.some((other) => other.length < one.length);
    return (
      /version|release/i.test(title) || texts.some((text) => /^v?\d+\.\d+\.\d/.test(text)) || fractions.some(isPadded)
    );
  };

  /**
   * @param {HTMLTableRowElement[]} rows
   * @param {HTMLTableCellElement} header
   * @param {number} direction 1 or -1; empty cells come last either way
   */
  const sorted = (rows, { cellIndex, textContent }, direction) => {
    const texts = rows.map((row) => row.cells[cellIndex]?.textContent?.trim() ?? "");
    const isByParts = areVersions(textContent ?? "", texts);
    const keyed = rows.map((row, at) => ({
      row,
      text: texts[at],
      value: isByParts ? 0 : quantity(row.cells[cellIndex], texts[at]),
    }));
    keyed.sort(
      (a, b) =>
        Number(!a.text) - Number(!b.text) ||
        Number(isNaN(a.value)) - Number(isNaN(b.value)) ||
        direction * (a.value - b.value || collator.compare(a.text, b.text)),
    );
    return keyed.map(({ row }) => row);
  };

  for (const [number, table] of all(".table > table").entries()) {
    const body = table.querySelector("tbody");
    const rows = [...(body?.rows ?? [])];
    const headers = /** @type {HTMLTableCellElement[]} */ (rows.length > 1 ? all("thead th", table) : []);
    const key = `sort:${location.pathname}:${number}`;
    /**
     * @param {HTMLTableCellElement} header
     * @param {string} order
     */
    const sort = (header, order) => {
      for (const other of headers) other.ariaSort = (other === header && order) || null;
      for (const row of order ? sorted(rows, header, order === "ascending" ? 1 : -1) : rows) body?.append(row);
      remember(key, order && `${order} ${header.textContent}`, "sessionStorage");
    };
    for (const header of headers) {
      if (!header.textContent?.trim() || header.querySelector("a")) continue;
      const button = element("button", { type: "button", class: "sort" }, element("span", {}, ...header.childNodes));
      header.append(button);
      button.addEventListener("click", () =>
        sort(header, { none: "ascending", ascending: "descending" }[header.ariaSort ?? "none"] ?? ""),
      );
    }
    const [, order, title] = recall(key, "sessionStorage").match(/^(\w+) (.*)/s) ?? [];
    const chosen = headers.find((header) => header.textContent === title);
    if (chosen) sort(chosen, order);
  }
}
