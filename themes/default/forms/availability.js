// availability(): by GPU type and partition, what is free, what is waiting, and how long jobs have waited.
/* global all, bar, counted, element, followSnapshot, freeOf, part, setText, sizeInWords, waitInWords, weekChart */
/* exported startAvailability */

/**
 * What the block shows of a snapshot, which may know of more than the guide publishes.
 * @typedef {object} Shown
 * @property {[string, string][]} titles of GPU types, in order
 * @property {boolean} onlyTitled
 * @property {string[] | null} partitions
 * @property {boolean} hasTotals
 * @typedef {{ type: string, title: string, rows: { partition?: string, pool: Pool }[] }} TypeRows
 * @typedef {{ heading: string, cell: (pool: Pool) => HTMLElement }} Column
 */

const QUEUE_HEADING = "Waiting now";
const WAITS_HEADING = "Waits in the last week";

/**
 * The rows of each GPU type that has any. One with no partition is the whole cluster's.
 * @param {Snapshot} snapshot
 * @param {Shown} shown
 * @returns {TypeRows[]}
 */
function rowsByType({ total, partitions }, shown) {
  const titles = new Map(shown.titles);
  const usages = new Map(Object.entries(partitions));
  /** @type {Map<string, TypeRows["rows"]>} */
  const byType = new Map([...titles.keys()].map((type) => [type, []]));
  for (const partition of shown.partitions ?? usages.keys()) {
    for (const [type, pool] of Object.entries(usages.get(partition)?.gpu_types ?? {})) {
      if (!byType.has(type) && !shown.onlyTitled) byType.set(type, []);
      byType.get(type)?.push({ partition, pool });
    }
  }
  const totals = new Map(Object.entries(total.gpu_types));
  return [...byType].flatMap(([type, rows]) => {
    // Partitions share nodes, so their figures do not add up.
    const whole = totals.get(type);
    if (whole && shown.hasTotals && rows.length > 1) rows.unshift({ pool: whole });
    return rows.length > 0 ? { type, title: titles.get(type) ?? (type === "untyped" ? "GPU" : type), rows } : [];
  });
}

/** @param {Pool} pool */
function freeCell({ gpus }) {
  const rest = `${gpus.busy} in use, ${gpus.unavailable} down or reserved`;
  const figure = element("span", { class: gpus.free ? "figure" : "figure none" }, freeOf(gpus));
  const spoken = element("span", { class: "visually-hidden" }, ` free, ${rest}`);
  const title = `${gpus.free} free, ${rest}`;
  return element("td", {}, element("div", { class: "meter", title }, bar(gpus), figure, spoken));
}

/** @param {Pool} pool */
function queueCell({ pending }) {
  const content = pending?.jobs
    ? [`${counted(pending.jobs, "job")} `, element("small", {}, `for ${counted(pending.gpus, "GPU")}`)]
    : [element("small", {}, pending ? "No jobs" : "Not known")];
  return element("td", { class: "queue", "data-label": QUEUE_HEADING }, ...content);
}

/**
 * @param {Pool} pool
 * @param {string} size in words, or nothing for jobs of every size
 */
function waitsCell({ waits }, size) {
  const own = size ? waits?.sizes?.find(({ gpus }) => sizeInWords(gpus) === size) : waits;
  const content = own
    ? [
        `Half started within ${waitInWords(own.median)}, `,
        element("small", {}, `9 in 10 within ${waitInWords(own.p90)} (${counted(own.jobs, "job")})`),
      ]
    : [element("small", {}, "Too few jobs on record")];
  return element("td", { class: "waits", "data-label": WAITS_HEADING }, ...content);
}

/**
 * Offers the sizes of job whose waits are known, and keeps the reader's choice.
 * @param {HTMLSelectElement} select
 * @param {Pool[]} pools
 */
function offerSizes(select, pools) {
  const sizes = pools.flatMap(({ waits }) => waits?.sizes ?? []).sort((one, other) => one.gpus[0] - other.gpus[0]);
  const values = ["", ...new Set(sizes.map(({ gpus }) => sizeInWords(gpus)))];
  // To replace the options would shut the list under the reader's hand.
  if (values.join() === [...select.options].map(({ value }) => value).join() && select.length > 0) return;
  const chosen = values.includes(select.value) ? select.value : "";
  select.replaceChildren(...values.map((value) => element("option", { value }, value || "any number of GPUs")));
  select.value = chosen;
}

/**
 * @param {HTMLElement} table
 * @param {TypeRows[]} types
 * @param {Column[]} columns
 */
function fillUsage(table, types, columns) {
  const headings = ["GPU", "Partition", ...columns.map(({ heading }) => heading)];
  const head = element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, heading)));
  const groups = types.map(({ title, rows }) => {
    const own = rows.map(({ partition, pool }) => {
      const place = element("td", {}, partition === undefined ? "All" : element("code", {}, partition));
      return element("tr", {}, place, ...columns.map(({ cell }) => cell(pool)));
    });
    own[0].prepend(element("th", { scope: "rowgroup", rowspan: String(own.length) }, title));
    return element("tbody", {}, ...own);
  });
  table.replaceChildren(element("thead", {}, head), ...groups);
  table.classList.toggle("full", columns.length > 1);
}

/**
 * @param {HTMLElement} block
 * @param {Snapshot | undefined} snapshot
 */
function drawAvailability(block, snapshot) {
  const types = snapshot ? rowsByType(snapshot, JSON.parse(block.dataset.selection ?? "")) : [];
  const pools = types.flatMap(({ rows }) => rows.map(({ pool }) => pool));
  const [table, select] = [part(block, "table.free"), /** @type {HTMLSelectElement} */ (part(block, "select"))];
  const hasWaits = pools.some(({ waits }) => waits);
  offerSizes(select, pools);

  /** @type {Column[]} */
  const columns = [{ heading: "Free now", cell: freeCell }];
  if (pools.some(({ pending }) => pending)) columns.push({ heading: QUEUE_HEADING, cell: queueCell });
  if (hasWaits) columns.push({ heading: WAITS_HEADING, cell: (pool) => waitsCell(pool, select.value) });
  fillUsage(table, types, columns);

  const charts = types.flatMap(({ type, title }) => (snapshot && weekChart(snapshot, type, title)) ?? []);
  part(block, ".charts").replaceChildren(...charts);
  part(block, ".week").hidden = charts.length === 0;
  part(block, ".about-waits").hidden = !hasWaits;
  table.hidden = part(block, ".legend").hidden = types.length === 0;
  part(block, ".installed").hidden = types.length > 0;
  block.classList.toggle("sample", snapshot?.sample === true);
}

/** @param {HTMLElement} block */
function startAvailability(block) {
  /** @type {Snapshot | undefined} */
  let drawn;
  part(block, "select").addEventListener("change", () => drawAvailability(block, drawn));
  followSnapshot(block, ({ state, message, taken, snapshot }) => {
    if (snapshot !== drawn) drawAvailability(block, snapshot);
    drawn = snapshot;
    const hasRows = all("table.free tbody", block).length > 0;
    block.dataset.state = state;
    setText(part(block, "[role=status]"), message || (hasRows ? "" : "The snapshot has none of these GPUs."));
    setText(part(block, ".taken"), taken);
  });
}
