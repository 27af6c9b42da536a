// Small pieces that the blocks share. The files of this folder are published as one file, with common.js.
/* global all, announce, copyText, element, recall, remember */
/* exported part, setText, withCode, asSentence, counted, bar, confirmCopy, textButton, keepDraft */

/**
 * @param {HTMLElement} block
 * @param {string} selector of something that the block's template always has
 */
function part(block, selector) {
  return all(selector, block)[0];
}

/**
 * A message, with what stands between backticks as code.
 * @param {string} text
 */
function withCode(text) {
  return text.split("`").map((piece, at) => (at % 2 ? element("code", {}, piece) : piece));
}

/** @param {string} text a message, which starts in lower case */
function asSentence(text) {
  return withCode(text.replace(/^./, (first) => first.toUpperCase()).replace(/(?<![.?!])$/, "."));
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {Counts} counts */
function bar(counts) {
  const pieces = /** @type {const} */ (["free", "busy", "unavailable"]).map((state) => {
    const piece = element("span", { class: state });
    piece.style.flexGrow = String(counts[state]);
    return piece;
  });
  return element("span", { class: "bar", "aria-hidden": "true" }, ...pieces);
}

/**
 * Leaves an element alone if it says this already, so that a screen reader does not say it again.
 * @param {HTMLElement} target
 * @param {string} text
 */
function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * @param {string} label with code between backticks
 * @param {() => void} act
 */
function textButton(label, act) {
  const button = element("button", { type: "button", class: "button" }, ...withCode(label));
  button.addEventListener("click", act);
  return button;
}

/**
 * Keeps what is typed for as long as the browser's tab lives, and in no link. Gives the function that stores it.
 * @param {HTMLElement} tool
 * @param {HTMLTextAreaElement} editor
 */
function keepDraft(tool, editor) {
  const key = `draft:${location.pathname}#${tool.id}`;
  const store = () => remember(key, editor.value, "sessionStorage");
  editor.value ||= recall(key, "sessionStorage");
  editor.addEventListener("input", store);
  // The reader may have typed while the module loaded.
  store();
  return store;
}

/**
 * Makes a button copy some text, and say whether it did.
 * @param {HTMLElement} button
 * @param {() => string} text
 */
function confirmCopy(button, text) {
  const label = button.textContent;
  button.addEventListener("click", async () => {
    button.textContent = await copyText(text()).then(
      () => "Copied",
      () => "The browser refused to copy",
    );
    announce(button.textContent);
    setTimeout(() => (button.textContent = label), 1500);
  });
}
