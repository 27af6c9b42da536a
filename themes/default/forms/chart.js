// A chart of the last week's free GPUs, hour by hour, in the reader's time zone.
/* global element */
/* exported weekChart */

/** @typedef {{ date: Date, free: number | null }} Hour */

const HOURS_IN_WEEK = 168;
/** The length of the quiet time of day that is looked for. */
const QUIET_HOURS = 4;
/** The fewest days on which an hour must have been counted for it to be called quiet. */
const FEWEST_DAYS = 3;

/**
 * The week that ends with the history's last hour.
 * @param {number} start
 * @param {(number | null)[]} counted
 * @returns {Hour[]}
 */
function hoursOfWeek(start, counted) {
  return Array.from({ length: HOURS_IN_WEEK }, (_, at) => {
    const index = counted.length - HOURS_IN_WEEK + at;
    return { date: new Date((start + index * 3600) * 1000), free: counted[index] ?? null };
  });
}

/** @param {Hour[]} hours */
function knownIn(hours) {
  return hours.flatMap(({ free }) => free ?? []);
}

/**
 * The first and the last day are parts of one, and a day on which the clocks change has 23 or 25 hours.
 * @param {Hour[]} hours
 */
function byDay(hours) {
  const dates = [...new Set(hours.map(({ date }) => date.getDate()))];
  return dates.map((day) => hours.filter(({ date }) => date.getDate() === day));
}

/**
 * The time of day at which most were free, if enough is known and one stands out.
 * @param {Hour[]} hours
 */
function quietInWords(hours) {
  const mean = (/** @type {number[]} */ values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  const byClock = Array.from({ length: 24 }, (_, at) => knownIn(hours.filter(({ date }) => date.getHours() === at)));
  if (byClock.some((known) => known.length < FEWEST_DAYS)) return "";
  const from = byClock.map((_, at) => mean([...byClock, ...byClock].slice(at, at + QUIET_HOURS).flat()));
  const most = Math.max(...from);
  if (Math.round(most) === Math.round(Math.min(...from))) return "";
  const [first, last] = [0, QUIET_HOURS].map((more) => new Date(2001, 0, 1, from.indexOf(most) + more));
  const clock = (/** @type {Date} */ date) => date.toLocaleTimeString(undefined, { timeStyle: "short" });
  return `Quietest from ${clock(first)} to ${clock(last)}, with about ${Math.round(most)} free.`;
}

/** @param {Hour[]} day */
function dayInWords(day) {
  const known = knownIn(day);
  const range = [...new Set([Math.min(...known), Math.max(...known)])].join(" to ");
  return known.length > 0 ? `${day[0].date.toLocaleDateString("en", { weekday: "long" })} ${range}` : [];
}

/**
 * @param {Hour[]} day
 * @param {number} top the number of GPUs that fills the chart's height
 */
function dayOfChart(day, top) {
  const bars = day.map(({ date, free }) => {
    const time = date.toLocaleString(undefined, { weekday: "short", hour: "numeric", minute: "2-digit" });
    const hour = element("i", { title: `${time}: ${free === null ? "not counted" : `${free} free`}` });
    if (free === null) hour.className = "unknown";
    else hour.style.setProperty("--share", `${(100 * free) / top}%`);
    return hour;
  });
  const name = day.length < 18 ? "" : day[0].date.toLocaleDateString("en", { weekday: "short" });
  const made = element("div", { "data-day": name }, ...bars);
  made.style.flexGrow = String(day.length);
  return made;
}

/**
 * @param {Snapshot} snapshot
 * @param {string} type of GPU
 * @param {string} title
 */
function weekChart({ history }, type, title) {
  if (!history || !Object.hasOwn(history.free, type)) return undefined;
  const hours = hoursOfWeek(history.start, history.free[type]);
  const [known, days] = [knownIn(hours), byDay(hours)];
  if (known.length === 0) return undefined;
  const top = Math.max(...known);
  const label = `Free ${title}, by day: ${days.flatMap(dayInWords).join(", ")}.`;
  return element(
    "div",
    {},
    element("p", {}, element("strong", {}, title), top > 0 ? ` up to ${top} free` : " none free"),
    element(
      "div",
      { class: "chart", role: "img", "aria-label": label },
      ...days.map((day) => dayOfChart(day, top || 1)),
    ),
    element("p", {}, quietInWords(hours)),
  );
}
