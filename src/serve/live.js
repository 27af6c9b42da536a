// Added to every page of the preview: reloads it when the site changes, and shows problems over it.

/**
 * @typedef {object} BuildReport
 * @property {string} version
 * @property {boolean} isOld whether the page is the last sound one, and no longer the book's
 * @property {number} errors
 * @property {number} warnings
 * @property {string[]} problems
 * @property {number} unshown
 * @property {number} arrivals how many changes have brought new problems
 * @property {boolean} hasLatest whether any of the last that came is left
 * @typedef {{scroll: number, tabs: string[], folds: Record<string, boolean>}} Place
 */

(() => {
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const storageKey = `gresbook-live:${location.pathname}`;
  const SHUT_KEY = "gresbook-live-shut";

  /**
   * Elements by their words, since an edit may put others before them. Namesakes are numbered.
   * @template {HTMLElement} Kind
   * @param {NodeListOf<Kind>} elements
   */
  function named(elements) {
    const titles = [...elements].map((element) => (element.querySelector("summary") ?? element).textContent);
    const nameAt = (/** @type {number} */ at) => `${titles.slice(0, at).filter((title) => title === titles[at]).length} ${titles[at]}`;
    return [...elements].map((element, at) => ({ element, name: nameAt(at) }));
  }
  const tabs = () => named(/** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[role=tab]")));
  const folds = () => named(document.querySelectorAll("details"));
  const asWritten = new Map(folds().map(({ element }) => [element, element.open]));

  function reload() {
    // A fold that the author has left alone follows what the page now says.
    const toggled = folds().filter(({ element }) => element.open !== asWritten.get(element));
    /** @type {Place} */
    const place = {
      scroll: scrollY,
      tabs: tabs().flatMap(({ element, name }) => (element.ariaSelected === "true" ? [name] : [])),
      folds: Object.fromEntries(toggled.map(({ element, name }) => [name, element.open])),
    };
    sessionStorage.setItem(storageKey, JSON.stringify(place));
    location.reload();
  }

  function restorePlace() {
    /** @type {Place | null} */
    const place = JSON.parse(sessionStorage.getItem(storageKey) ?? "null");
    if (!place) return;
    sessionStorage.removeItem(storageKey);
    for (const { element, name } of tabs()) if (place.tabs.includes(name) && element.ariaSelected !== "true") element.click();
    for (const { element, name } of folds()) element.open = place.folds[name] ?? element.open;
    scrollTo({ top: place.scroll, behavior: "instant" });
  }

  // A shadow root keeps the theme's styles out.
  const overlay = document.createElement("div");
  overlay.id = "gresbook-problems";
  const shadow = overlay.attachShadow({ mode: "open" });
  shadow.innerHTML = `<style>
    details { position: fixed; z-index: 2147483647; inset: auto 1rem 1rem auto; max-width: calc(100vw - 2rem); max-height: 55vh;
      overflow: auto; box-sizing: border-box; color: #f2f2f2; background: #1d1f24; border: 2px solid #e5b33f; border-radius: 8px;
      box-shadow: 0 6px 30px #0007; font: 13px/1.45 ui-monospace, monospace; }
    .errors { border-color: #ff6b66; }
    summary { position: sticky; inset: 0 auto auto 0; padding: .6rem 1rem; background: inherit; font-weight: bold; cursor: pointer; }
    pre { margin: 0; padding: .2rem 1rem 1rem; font: inherit; }
  </style><details><summary></summary><pre></pre></details>`;
  const panel = /** @type {HTMLDetailsElement} */ (shadow.querySelector("details"));

  /** Once shut, the panel stays so until there is a new problem. */
  let arrival = "";
  panel.children[0].addEventListener("click", () => sessionStorage.setItem(SHUT_KEY, panel.open ? arrival : ""));

  /**
   * @param {string} headline
   * @param {string[]} problems
   * @param {{ isError: boolean, opens: boolean }} look
   */
  function display(headline, problems, { isError, opens }) {
    panel.children[0].textContent = headline;
    panel.children[1].textContent = problems.join("\n\n");
    panel.classList.toggle("errors", isError);
    panel.open = opens;
    document.body.append(overlay);
  }

  /** @param {BuildReport} report */
  function show({ errors, warnings, problems, unshown, isOld, arrivals, hasLatest }) {
    if (problems.length === 0) return overlay.remove();
    const counts = Object.entries({ error: errors, warning: warnings }).filter(([, count]) => count > 0);
    const headline = counts.map(([noun, count]) => `${count} ${noun}${count === 1 ? "" : "s"}`).join(", ");
    arrival = String(arrivals);
    display(
      isOld ? `${headline}. This page is old: it follows again once the settings, data and theme have no error` : headline,
      [...problems, ...(unshown ? [`${unshown} more in the terminal`] : [])],
      { isError: errors > 0, opens: (errors > 0 || hasLatest) && sessionStorage.getItem(SHUT_KEY) !== arrival },
    );
  }

  /** @type {EventSource | undefined} */
  let events;

  // Browsers allow six connections to a host, so only a visible page holds one.
  function connect() {
    events?.close();
    if (document.hidden) return;
    const address = location.pathname.slice(new URL("..", script.src).pathname.length);
    events = new EventSource(new URL(`events?${address}`, script.src));
    // Leaving the page breaks the connection too, so only a second failure counts.
    let failures = 0;
    events.onerror = () => {
      const advice = "Run `gresbook serve` again, and this page will follow.";
      if (++failures === 2) display("The preview's server has stopped", [advice], { isError: true, opens: false });
    };
    events.onmessage = (message) => {
      /** @type {BuildReport} */
      const report = JSON.parse(message.data);
      failures = 0;
      if (report.version === script.dataset.version) show(report);
      else reload();
    };
  }

  // After `load`, so that the theme has built its tabs and a reload cannot overtake the restoring.
  addEventListener("load", () => {
    restorePlace();
    connect();
    document.addEventListener("visibilitychange", connect);
  });
})();
