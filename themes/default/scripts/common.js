// What the other scripts share. They are published as one file, so they see each other's functions.
/* exported element, iconButton, all, siteUrl, recall, remember, onReturn, reveal, announce, copyText */

/**
 * Strings among the children stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * @param {string} icon
 * @param {string} label
 * @param {(button: HTMLElement) => void} act
 */
function iconButton(icon, label, act) {
  const attributes = { type: "button", class: `icon-button icon icon-${icon}`, "aria-label": label, title: label };
  const button = element("button", attributes);
  button.addEventListener("click", () => act(button));
  return button;
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {HTMLElement[]}
 */
function all(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/** @param {string} path from the top of the site */
function siteUrl(path) {
  return new URL(`${document.documentElement.dataset.root}${path}`, document.baseURI).href;
}

/**
 * A choice that the reader made earlier. Browsers may refuse storage, and then nothing is kept.
 * @param {string} key
 * @param {"localStorage" | "sessionStorage"} store the latter lasts as long as the browser's tab
 */
function recall(key, store = "localStorage") {
  try {
    return window[store].getItem(`gresbook:${key}`) ?? "";
  } catch {
    return "";
  }
}

/**
 * @param {string} key
 * @param {string} value
 * @param {"localStorage" | "sessionStorage"} store
 */
function remember(key, value, store = "localStorage") {
  try {
    // If the new value is too large, the old one must not outlive it.
    window[store].removeItem(`gresbook:${key}`);
    if (value) window[store].setItem(`gresbook:${key}`, value);
  } catch {
    // The choice still holds on this page.
  }
}

/**
 * Back may bring a page out of the browser's cache as it was left, with no script run again.
 * @param {() => void} catchUp with what the reader has chosen since
 */
function onReturn(catchUp) {
  addEventListener("pageshow", ({ persisted }) => persisted && catchUp());
}

/**
 * Opens the tabs and folding blocks that hold an element.
 * @param {Element} target
 */
function reveal(target) {
  target.dispatchEvent(new Event("gresbook:reveal", { bubbles: true }));
  for (let fold = target.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null)
    fold.open = true;
}

/** @param {string} message for screen readers */
function announce(message) {
  document.getElementById("gb-status")?.replaceChildren(message);
}

/** @param {string} text */
async function copyText(text) {
  if (isSecureContext) return navigator.clipboard.writeText(text);
  // Guides on a plain-HTTP intranet have no clipboard API.
  const supply = (/** @type {ClipboardEvent} */ event) => {
    event.preventDefault();
    event.clipboardData?.setData("text/plain", text);
  };
  document.addEventListener("copy", supply, { once: true });
  document.execCommand("copy");
}
