// Follows a cluster's snapshot of what is free, and gives its figures out only while they are known to be current.
/* global all, counted, siteUrl */
/* exported followSnapshot, freeOf, waitsFor, waitInWords, waitsInWords, sizeInWords */

/**
 * @typedef {{ free: number, busy: number, unavailable: number }} Counts
 * @typedef {{ jobs: number, gpus: number }} Pending
 * @typedef {[number, number | null]} Size the fewest and the most GPUs in a job; null for no upper end
 * @typedef {{ jobs: number, median: number, p90: number, gpus?: Size }} Waits in seconds, over the last week
 * @typedef {Waits & { sizes?: (Waits & { gpus: Size })[] }} WaitsBySize
 * @typedef {{ nodes: Counts, gpus: Counts, pending?: Pending, waits?: WaitsBySize }} Pool
 * @typedef {Pool & { gpu_types: Record<string, Pool> }} Usage
 * @typedef {object} Maintenance
 * @property {number} start
 * @property {number} end
 * @property {string[]} partitions those all of whose nodes stop
 * @property {Record<string, string[]>} [partly] those that lose some nodes, and the types of GPU that they lose whole
 * @typedef {{ start: number, free: Record<string, (number | null)[]> }} FreeHistory hour by hour, for each type of GPU
 * @typedef {object} Snapshot
 * @property {1} format
 * @property {string} cluster
 * @property {number} taken
 * @property {Usage} total
 * @property {Record<string, Usage>} partitions
 * @property {Maintenance[]} [maintenance] under way or to come, the soonest first
 * @property {FreeHistory} [history]
 * @property {boolean} [sample] whether its figures are made up
 * @typedef {{ url: string | null, staleAfter: number, names: string[] }} Source
 * @typedef {{ snapshot: Snapshot, serverTime: number, deviceTime: number, uptime: number }} Fetched
 * @typedef {(reading: Reading) => void} Listener
 * @typedef {object} Reading
 * @property {"current" | "stale" | "missing"} state
 * @property {string} message what is wrong, if anything
 * @property {string} taken the snapshot's age in words, if there is one
 * @property {Snapshot} [snapshot] only while it is current
 */

const REFRESH_MS = 60_000;
const RECOUNT_MS = 10_000;
const FETCH_TIMEOUT_MS = 10_000;
/** How far apart two clocks may be before one is taken to be wrong, in seconds. */
const CLOCK_SLACK = 120;
const SAMPLE = "This is a sample: the figures are made up, and come from no cluster.";

/** How to follow each cluster whose snapshot is being fetched. @type {Map<string, (show: Listener) => void>} */
const followed = new Map();

/** @param {Counts} counts */
function freeOf({ free, busy, unavailable }) {
  return `${free.toLocaleString("en")} of ${(free + busy + unavailable).toLocaleString("en")}`;
}

/**
 * The past waits of the jobs that are most like a request: those of its size, or else, with no `gpus`, those of any size.
 * @param {Snapshot} snapshot
 * @param {string} partition
 * @param {string | null | undefined} type of GPU, if it is known
 * @param {number} gpus in the whole job
 * @returns {Waits | undefined}
 */
function waitsFor({ partitions }, partition, type, gpus) {
  const usage = partitions[partition];
  const waits = (type && gpus > 0 ? usage?.gpu_types?.[type] : usage)?.waits;
  return waits?.sizes?.find(({ gpus: [fewest, most] }) => fewest <= gpus && gpus <= (most ?? gpus)) ?? waits;
}

/**
 * A wait, rounded up, so that "within" it stays true.
 * @param {number} seconds
 */
function waitInWords(seconds) {
  const [minutes, hours, days] = [60, 3600, 86400].map((unit) => Math.max(1, Math.ceil(seconds / unit)));
  return minutes < 120 ? counted(minutes, "minute") : hours < 72 ? counted(hours, "hour") : counted(days, "day");
}

/** @param {Size} size */
function sizeInWords([fewest, most]) {
  if (most === null) return `${fewest} or more GPUs`;
  return most === 0 ? "no GPU" : fewest === most ? counted(most, "GPU") : `${fewest} to ${most} GPUs`;
}

/**
 * A sentence that tells past waits as history, and not as a forecast.
 * @param {Waits} waits
 */
function waitsInWords({ jobs, median, p90, gpus }) {
  const which = `${counted(jobs, "job")} ${gpus ? `with ${sizeInWords(gpus)}` : "of all sizes"}`;
  return `In the last week, half of ${which} started within ${waitInWords(median)}, and 9 in 10 within ${waitInWords(p90)}.`;
}

/**
 * @param {any} value
 * @returns {value is Snapshot}
 */
function isSnapshot(value) {
  const isCount = (/** @type {any} */ count) => Number.isSafeInteger(count) && count >= 0;
  const areCounts = (/** @type {any} */ counts) => [counts?.free, counts?.busy, counts?.unavailable].every(isCount);
  const isListOf = (/** @type {any} */ list, /** @type {(item: any) => boolean} */ is) =>
    Array.isArray(list) && list.every(is);
  const areWaits = (/** @type {any} */ waits) => [waits?.jobs, waits?.median, waits?.p90].every(isCount);
  const isSize = (/** @type {any} */ size) => areWaits(size) && isListOf(size.gpus, (end) => isCount(end ?? 0));
  const isPool = (/** @type {any} */ pool) =>
    areCounts(pool?.nodes) &&
    areCounts(pool?.gpus) &&
    (!pool.pending || [pool.pending.jobs, pool.pending.gpus].every(isCount)) &&
    (!pool.waits || (areWaits(pool.waits) && isListOf(pool.waits.sizes ?? [], isSize)));
  const isMapOf = (/** @type {any} */ map, /** @type {(item: any) => boolean} */ is) =>
    map instanceof Object && Object.values(map).every(is);
  const isUsage = (/** @type {any} */ usage) => isPool(usage) && isMapOf(usage.gpu_types, isPool);
  const isTime = (/** @type {any} */ time) => isCount(time) && !Number.isNaN(new Date(time * 1000).getTime());
  const isStop = (/** @type {any} */ stop) => isTime(stop?.start) && isTime(stop.end) && Array.isArray(stop.partitions);
  const areHours = (/** @type {any} */ hours) => isListOf(hours, (free) => isCount(free ?? 0));
  return (
    value?.format === 1 &&
    isTime(value.taken) &&
    isUsage(value.total) &&
    isMapOf(value.partitions, isUsage) &&
    isListOf(value.maintenance ?? [], isStop) &&
    (!value.history || (isTime(value.history.start) && isMapOf(value.history.free, areHours)))
  );
}

/**
 * @param {string} url
 * @param {string[]} names of the cluster
 * @returns {Promise<Fetched | string>} the snapshot, or why there is none
 */
async function fetchSnapshot(url, names) {
  const options = { cache: /** @type {const} */ ("no-store"), signal: AbortSignal.timeout(FETCH_TIMEOUT_MS) };
  const response = await fetch(url, options).catch(() => undefined);
  if (!response?.ok) return response?.status === 404 ? "the snapshot is missing" : "the snapshot could not be fetched";
  const snapshot = await response.json().catch(() => undefined);
  if (!isSnapshot(snapshot)) return "the snapshot could not be read";
  if (!names.includes(snapshot.cluster)) return "the snapshot is of another cluster";
  // A cache on the way keeps the first date, and says how long it has had it. Another host may show neither.
  const serverTime = Date.parse(response.headers.get("date") ?? "") + 1000 * Number(response.headers.get("age"));
  return { snapshot, serverTime: serverTime || Date.now(), deviceTime: Date.now(), uptime: performance.now() };
}

/** @param {number} seconds */
function ageInWords(seconds) {
  const minutes = Math.floor(seconds / 60);
  if (minutes < 1) return "less than a minute";
  if (minutes < 120) return counted(minutes, "minute");
  return minutes < 48 * 60 ? counted(Math.floor(minutes / 60), "hour") : counted(Math.floor(minutes / 1440), "day");
}

/**
 * Either clock may be wrong, so the snapshot is as old as the server's or this device's makes it, whichever is more.
 * @param {Fetched} fetched
 * @param {number} staleAfter
 * @returns {Reading}
 */
function readSnapshot({ snapshot, serverTime, deviceTime, uptime }, staleAfter) {
  // The one clock stops while the device sleeps, and the other can be set back.
  const since = Math.max(performance.now() - uptime, Date.now() - deviceTime);
  const [byServer, byDevice] = [serverTime, deviceTime].map((time) => (time + since) / 1000 - snapshot.taken);
  const age = Math.max(byServer, byDevice);
  const time = new Date(snapshot.taken * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  if (byServer < -CLOCK_SLACK) {
    const message = "No live figures: the snapshot is dated in the future, so a clock is wrong and its age is unknown.";
    return { state: "stale", message, taken: `It is dated ${time}.` };
  }
  const taken = snapshot.sample ? SAMPLE : `Snapshot taken ${ageInWords(age)} ago (${time}).`;
  if (age <= staleAfter) return { state: "current", message: "", taken, snapshot };
  const doubt = byServer <= staleAfter && age - byServer > CLOCK_SLACK ? ", or this device's clock is fast" : "";
  return { state: "stale", message: `No live figures: the snapshot is stale${doubt}.`, taken };
}

/**
 * Calls `show` whenever the figures or their age may have changed, and never if the book has no snapshots.
 * @param {HTMLElement} block
 * @param {Listener} show
 */
function followSnapshot({ dataset }, show) {
  /** @type {Source} */
  const { url: published, staleAfter, names } = JSON.parse(dataset.snapshot ?? "");
  const previewed = all("script[data-snapshots]")[0]?.dataset.snapshots;
  const url = previewed ? siteUrl(`${previewed}${encodeURIComponent(names[0])}.json`) : published;
  if (!url) return;
  if (!followed.has(names[0])) followed.set(names[0], pollSnapshot(new URL(url, siteUrl("")).href, staleAfter, names));
  followed.get(names[0])?.(show);
}

/**
 * Keeps fetching a snapshot, and gives the function that adds a listener.
 * @param {string} url
 * @param {number} staleAfter
 * @param {string[]} names
 */
function pollSnapshot(url, staleAfter, names) {
  /** @type {Listener[]} */
  const listeners = [];
  /** @type {Fetched | undefined} */
  let latest;
  let failure = "";
  const tell = () => {
    /** @type {Reading} */
    const missing = { state: "missing", message: `No live figures: ${failure}.`, taken: "" };
    const reading = latest ? readSnapshot(latest, staleAfter) : missing;
    if (latest && failure) reading.taken += ` At the last try, ${failure}.`;
    if (latest || failure) for (const listener of listeners) listener(reading);
  };
  const refresh = async () => {
    // What has grown old in a hidden tab goes before anything is fetched.
    tell();
    const result = await fetchSnapshot(url, names);
    [latest, failure] = typeof result === "string" ? [latest, result] : [result, ""];
    tell();
  };
  const refreshIfSeen = () => document.hidden || refresh();
  setInterval(tell, RECOUNT_MS);
  setInterval(refreshIfSeen, REFRESH_MS);
  document.addEventListener("visibilitychange", refreshIfSeen);
  refresh();
  return (/** @type {Listener} */ listener) => {
    listeners.push(listener);
    tell();
  };
}
