// A notice of maintenance above the page. Every page of a book with snapshots loads this, so it does without the forms' code.

{
  /** @typedef {Source & { title: string, partitions: string[] }} Cluster */

  const POLL_MS = 60_000;
  /** How many seconds ahead a page with no live figures looks. */
  const HORIZON = 14 * 86400;
  const MOST_FOR_A_CLUSTER = 3;

  const top = new URL(document.documentElement.dataset.root ?? "", document.baseURI);
  const previewed = document.querySelector("script[data-snapshots]")?.getAttribute("data-snapshots");
  /** @type {Cluster[]} */
  const clusters = JSON.parse(document.currentScript?.dataset.clusters ?? "[]");
  /** @type {Map<Cluster, Snapshot>} */
  const latest = new Map();
  const notice = Object.assign(document.createElement("aside"), { className: "announcement maintenance" });
  notice.setAttribute("aria-label", "Maintenance");

  /** @param {number[]} times in seconds */
  const inWords = (...times) => {
    const dates = times.map((time) => new Date(time * 1000));
    const isThisYear = dates.every((date) => date.getFullYear() === new Date().getFullYear());
    const format = new Intl.DateTimeFormat(undefined, {
      ...{ weekday: "short", day: "numeric", month: "short", year: isThisYear ? undefined : "numeric" },
      ...{ hour: "numeric", minute: "2-digit", timeZoneName: "short" },
    });
    return dates[1] ? format.formatRange(dates[0], dates[1]) : format.format(dates[0]);
  };

  /**
   * What stops, of what the guide publishes; a snapshot may know of more.
   * @param {Maintenance} stop
   * @param {string[]} published partitions
   * @param {boolean} withFewNodes whether to tell of partitions that keep some nodes of every kind
   */
  const extent = ({ partitions, partly = {} }, published, withFewNodes) => {
    const isShown = (/** @type {string} */ name) => published.length === 0 || published.includes(name);
    if (published.length > 0 && published.every((name) => partitions.includes(name))) return "every partition";
    const parts = Object.entries(partly).flatMap(([name, types]) => {
      const named = types.filter((type) => type !== "untyped");
      if (!isShown(name) || !(withFewNodes || types.length > 0)) return [];
      return named.length > 0 ? `the ${named.join(" and ")} nodes of ${name}` : `some nodes of ${name}`;
    });
    return new Intl.ListFormat("en-GB").format([...partitions.filter(isShown), ...parts]);
  };

  /**
   * @param {Cluster} cluster
   * @param {Snapshot} snapshot
   */
  const sentences = ({ title, names, partitions, staleAfter }, { taken, maintenance = [], sample }) => {
    const now = Math.max(Date.now() / 1000, taken);
    const hasFigures = document.querySelector(`[data-snapshot][data-cluster="${CSS.escape(names[0])}"]`) !== null;
    return maintenance.flatMap((stop) => {
      // Maintenance often stops the snapshots too, so one that was current when it began is believed to its end.
      const isKnown = Math.min(now, stop.start) - taken <= staleAfter;
      const what = extent(stop, partitions, hasFigures);
      if (!what || !isKnown || stop.end <= now || !(hasFigures || stop.start - now <= HORIZON)) return [];
      const when = stop.start <= now ? `until ${inWords(stop.end)}` : `on ${inWords(stop.start, stop.end)}`;
      return `${sample ? "Sample: maintenance" : "Maintenance"} of ${title} stops ${what} ${when}.`;
    });
  };

  const show = () => {
    const lines = clusters.flatMap((cluster) => {
      const snapshot = latest.get(cluster);
      return snapshot ? sentences(cluster, snapshot).slice(0, MOST_FOR_A_CLUSTER) : [];
    });
    if (lines.length === 0) return notice.remove();
    if (notice.textContent !== lines.join(""))
      notice.replaceChildren(
        ...lines.map((textContent) => Object.assign(document.createElement("p"), { textContent })),
      );
    if (!notice.isConnected) (document.querySelector("body > header") ?? document.body.firstChild)?.before(notice);
  };

  /** @param {Cluster} cluster */
  const fetchFor = async (cluster) => {
    const url = previewed ? `${previewed}${encodeURIComponent(cluster.names[0])}.json` : (cluster.url ?? "");
    const response = await fetch(new URL(url, top), { cache: "no-cache", signal: AbortSignal.timeout(POLL_MS) });
    const snapshot = await response.json();
    if (snapshot.format !== 1 || !cluster.names.includes(snapshot.cluster)) return;
    // A malformed one throws here, and the last good one stays.
    sentences(cluster, snapshot);
    latest.set(cluster, snapshot);
    show();
  };

  const refresh = () => {
    show();
    if (!document.hidden) Promise.allSettled(clusters.map(fetchFor));
  };
  setInterval(refresh, POLL_MS);
  document.addEventListener("visibilitychange", refresh);
  refresh();
}
