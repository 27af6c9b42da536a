// Keeps the job builder's choices in the page's address, and the address and the form in agreement.
/* global all, element */
/* exported followLink, setField, writeLink */

/**
 * The fields that a link holds. A link must not be able to put code into a script, and the account of whoever made it
 * would be refused to the next reader.
 * @param {HTMLFormElement} form
 */
function linkedFields(form) {
  return new Set(
    all(".inputs :is(input, select):not([name=account])", form).map((field) => field.getAttribute("name") ?? ""),
  );
}

/**
 * Fills in a field, and brings it into view. With `null` it has its first value again.
 * @param {HTMLFormElement} form
 * @param {string} name
 * @param {string | null} value
 */
function setField(form, name, value) {
  for (const field of all(`.inputs [name=${name}]`, form)) {
    if (field instanceof HTMLSelectElement) {
      // An old link's GPU is refused, and not silently changed for another.
      if (value && ![...field.options].some((option) => option.value === value))
        field.append(element("option", { value }, value));
      field.value = value ?? "";
    } else if (field instanceof HTMLInputElement && field.type === "radio") {
      // The default comes first, and gives way to a later match.
      field.checked = field.defaultChecked || field.value === value;
    } else if (field instanceof HTMLInputElement) {
      field.value = value ?? field.defaultValue;
      // A field for numbers drops any other text, which would then get no message.
      if (value && !field.value) Object.assign(field, { type: "text", value });
    }
    if (value) field.closest(".more")?.setAttribute("open", "");
  }
}

/**
 * Opens the tabs that hold a tool as a reader would, so that the page's other tabs follow.
 * @param {Element} inner
 */
function chooseTabs(inner) {
  const panel = inner.parentElement?.closest("[role=tabpanel]");
  if (!panel) return;
  chooseTabs(panel);
  document.getElementById(panel.getAttribute("aria-labelledby") ?? "")?.click();
}

/**
 * Fills in the form from the address, now and whenever the reader goes back or forward.
 * @param {HTMLElement} tool
 * @param {HTMLFormElement} form
 * @param {{ picked: () => string, onFilled: (linked: URLSearchParams) => void }} builder
 */
function followLink(tool, form, { picked, onFilled }) {
  const named = () => new URLSearchParams(location.search).get("cluster");
  const isMine = () => (named() ?? tool.dataset.cluster) === tool.dataset.cluster;
  /** @param {boolean} keepsTyped what the reader has typed while the module loaded, where the address says nothing */
  const fill = (keepsTyped) => {
    const linked = new URLSearchParams(isMine() ? location.search : "");
    for (const name of linkedFields(form)) if (linked.has(name) || !keepsTyped) setField(form, name, linked.get(name));
    if (linked.has("cluster") && ["", `#${tool.id}`].includes(location.hash)) chooseTabs(tool);
    onFilled(linked);
    return ["cluster", ...linkedFields(form)].some((name) => linked.has(name));
  };
  if (location.hash === `#${tool.id}`) chooseTabs(tool);
  // After a reload or Back, the browser returns to where the reader was.
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const isLedHere = ["", `#${tool.id}`].includes(location.hash) && (visit?.type ?? "navigate") === "navigate";
  if (fill(true) && isLedHere && tool.checkVisibility()) tool.scrollIntoView();

  addEventListener("popstate", () => isMine() && fill(false));
  // The address follows the reader to another cluster's tab.
  let wasVisible = tool.checkVisibility();
  new ResizeObserver(() => {
    if (!wasVisible && tool.checkVisibility() && !isMine()) writeLink(tool, form, picked());
    wasVisible = tool.checkVisibility();
  }).observe(tool);
}

/**
 * Puts the choices into the address, and gives the address.
 * @param {HTMLElement} tool
 * @param {HTMLFormElement} form
 * @param {string} picked
 */
function writeLink(tool, form, picked) {
  const url = new URL(location.href);
  const values = new FormData(form);
  values.set("cluster", tool.dataset.cluster ?? "");
  values.set("on", picked);
  url.searchParams.delete("account");
  for (const name of ["cluster", ...linkedFields(form), "on"]) {
    const value = String(values.get(name)).trim();
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  url.hash = tool.id;
  history.replaceState(history.state, "", url);
  return url.href;
}
