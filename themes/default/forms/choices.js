// The job builder's ways to run a job: their order, their rows, and the reasons against the others.
/* global asSentence, bar, counted, element, freeOf, waitInWords, waitsFor, withCode */
/* exported rankChoices, choiceRow, refusalItems, pastWaits, maintenanceInWords */

/**
 * @typedef {{ label: string, fields: [string, string][] }} Edit a change to the form
 * @typedef {{ counts: Counts, has_others: boolean, room: "enough" | "perhaps" | "too_little" }} Free
 * @typedef {{ start: number, end: number, is_under_way: boolean, shorter: Edit | null }} Clash
 * @typedef {object} Choice
 * @property {string} id
 * @property {string | null} partition
 * @property {string | null} description
 * @property {{ note: string, url: string | null } | null} approval
 * @property {number} tier
 * @property {string[]} gpus
 * @property {string[]} types
 * @property {number} gpu_count
 * @property {string[]} access
 * @property {string} summary
 * @property {string | null} cost
 * @property {Free | null} free
 * @property {Clash | null} maintenance
 * @property {string | null} launch_note
 * @property {string} text
 * @typedef {{ partition: string | null, gpus: string[], reason: string, is_close: boolean }} Refusal
 */

/**
 * @param {Choice} choice
 * @param {Snapshot | undefined} snapshot
 */
function pastWaits({ partition, types, gpu_count: gpus }, snapshot) {
  if (!snapshot || partition === null) return undefined;
  return waitsFor(snapshot, partition, types.length === 1 ? types[0] : null, gpus);
}

/**
 * Within a tier, what could start now comes first, and then what has had the shortest waits. Ties keep their order.
 * @param {Choice[]} choices
 * @param {Snapshot | undefined} snapshot
 */
function rankChoices(choices, snapshot) {
  const key = (/** @type {Choice} */ choice) => {
    const room = choice.free?.room ?? "perhaps";
    const wait = room === "enough" ? 0 : (pastWaits(choice, snapshot)?.median ?? Number.MAX_SAFE_INTEGER);
    return [choice.tier, choice.maintenance?.end ?? 0, ["enough", "perhaps", "too_little"].indexOf(room), wait];
  };
  const keyed = choices.map((choice) => ({ choice, key: key(choice) }));
  keyed.sort((one, other) => one.key.map((value, at) => value - other.key[at]).find(Boolean) ?? 0);
  return keyed.map(({ choice }) => choice);
}

/** @param {string | null} partition */
function placeName(partition) {
  return partition === null ? "The cluster" : element("code", {}, partition);
}

/**
 * "A, B or C", breaking only between names.
 * @param {string[]} names
 */
function alternatives(names) {
  const after = (/** @type {number} */ at) => ["", " or"][names.length - 1 - at] ?? ",";
  return names.flatMap((name, at) => [" ", element("span", { class: "name" }, name + after(at))]);
}

/**
 * What a choice could have now: its GPUs, or whole nodes for a job without any.
 * @param {Choice} choice
 */
function freeNow({ free, gpu_count: gpus }) {
  if (!free) return [];
  const { counts, has_others: hasOthers, room } = free;
  if (gpus === 0) return [bar(counts), `${freeOf(counts)} nodes idle`];
  // A green bar would promise GPUs that this job cannot have.
  const usable = { ...counts, free: 0, busy: counts.busy + counts.free };
  if (counts.free === 0) return [bar(counts), "None free for this request"];
  if (hasOthers) return [room === "too_little" ? "Too few free for this request" : `At most ${counts.free} free`];
  if (room !== "too_little") return [bar(counts), `${freeOf(counts)} free`];
  return [bar(usable), `${freeOf(counts)} free: ${counts.free < gpus ? "too few" : "not together"}`];
}

/**
 * @param {Choice} choice
 * @param {Snapshot | undefined} snapshot
 */
function queueNotes(choice, snapshot) {
  const { partition, types, maintenance } = choice;
  const usage = partition === null ? snapshot?.total : snapshot?.partitions[partition];
  const waiting = (types.length === 1 ? usage?.gpu_types?.[types[0]] : usage)?.pending?.jobs;
  const waits = pastWaits(choice, snapshot);
  const notes = [
    waiting && element("span", {}, `${counted(waiting, "job")} waiting`),
    waits && element("span", {}, `Last week, half started within ${waitInWords(waits.median)}`),
    maintenance && element("span", { class: "held" }, "Waits for maintenance"),
  ];
  return notes.filter((note) => note instanceof HTMLElement);
}

/**
 * @param {Choice} choice
 * @param {Snapshot | undefined} snapshot
 */
function choiceRow(choice, snapshot) {
  const { id, partition, description, approval, gpus, access, cost } = choice;
  const notes = description ? [element("span", {}, description)] : [];
  if (access.length > 0) notes.push(element("span", {}, ...withCode(`Needs \`${access.join(" ")}\``)));
  if (approval) {
    const words = approval.url ? element("a", { href: approval.url }, "Needs approval") : "Needs approval";
    notes.push(element("span", { class: "approval" }, words, approval.note ? `: ${approval.note}` : ""));
  }
  if (cost) notes.push(element("span", { class: "cost" }, `Costs ${cost}`));
  return element(
    "label",
    { class: "choice" },
    element("input", { type: "radio", name: "on", value: id }),
    element("span", { class: "what" }, placeName(partition), ...alternatives(gpus)),
    element("span", { class: "now" }, ...freeNow(choice)),
    element("span", { class: "notes" }, ...notes),
    element("span", { class: "notes queue" }, ...queueNotes(choice, snapshot)),
  );
}

/** @param {Clash} clash */
function maintenanceInWords({ start, end, is_under_way: isUnderWay }) {
  const [from, until] = [start, end].map((time) =>
    new Date(time * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
  );
  if (isUnderWay) return `Maintenance is under way, so this job would not start before ${until}.`;
  return `This job cannot end before maintenance begins (${from}), so it would not start before that is over (${until}).`;
}

/**
 * Places that fail for one reason are listed together.
 * @param {Refusal[]} refusals
 */
function refusalItems(refusals) {
  /** @type {Map<string, (Node | string)[]>} */
  const places = new Map();
  for (const { partition, gpus, reason } of refusals) {
    const names = places.get(reason) ?? [];
    names.push(names.length ? ", " : "", placeName(partition), ...alternatives(gpus));
    places.set(reason, names);
  }
  return [...places].flatMap(([reason, names]) => [
    element("dt", {}, ...names),
    element("dd", {}, ...asSentence(reason)),
  ]);
}
